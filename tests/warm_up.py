"""What the fork server does once, so that no process forked from it has to.

Prefect is left out: importing it fixes its settings.
"""

import gc
import tempfile
from importlib import import_module
from pathlib import Path

gc.disable()
for name in (
    "corefloop_cli.main",
    "corefloop_pipelines.session.steps",
    "corefloop_services.service",
    "corefloop.model.span_ranker.ranker",
    "faults",
    "helpers",
    "mlflow.pyfunc",
    "mlflow.store.model_registry.sqlalchemy_store",
    "pytest",  # Each new process imports the main module again.
    "torch._dynamo",
    "transformers.models.auto.modeling_auto",
    "transformers.models.auto.tokenization_auto",
    "transformers.models.bert.modeling_bert",
    "uvicorn",
):
    import_module(name)


def use_each_tool():
    """They load much of themselves only on first use."""
    from corefloop.corpus.splits import Corpus
    from corefloop.corpus.tokenising import tokenise
    from corefloop_pipelines.admin.creation import create_workspace
    from corefloop_pipelines.integrations.mlflow.registry import Registry

    document = tokenise("one", "Ida lost her key.").labelled((((0, 1), (2, 3)),))
    corpus = Corpus("sample", {"train": [document], "dev": [], "test": []}, False)
    with tempfile.TemporaryDirectory() as folder:
        Registry(create_workspace(Path(folder, "w"), corpus), "live").champion()


use_each_tool()
gc.freeze()
gc.enable()
