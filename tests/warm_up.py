"""What the fork server does once, so that no process forked from it has to.

Prefect is left out: importing it fixes its settings.
"""

import gc
import tempfile
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from unittest import mock

gc.disable()
for name in (
    "corefloop_cli.main",
    "corefloop_pipelines.session.steps",
    "corefloop_services.service",
    "corefloop.model.span_ranker.ranker",
    "faults",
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
    from corefloop.corpus.sample import read_sample
    from corefloop.model.resolver import BACK_ENDS
    from corefloop_pipelines.admin.creation import create_workspace
    from helpers import advance

    sample = read_sample()
    corpus = replace(sample, splits={name: some[:4] for name, some in sample.splits.items()})
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(BACK_ENDS, fast="rule_model:RuleModel"),
    ):
        advance(create_workspace(Path(folder, "w"), corpus), "exp4", sessions=0)


use_each_tool()
gc.freeze()
gc.enable()
