"""Another project's model, taken into a new workspace for `live` to start from."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from corefloop.common.errors import CorefloopError
from corefloop.corpus.splits import Corpus
from corefloop.model.committee import copy_first_member
from corefloop.model.locating import model_folder
from corefloop.model.resolver import load_resolver, read_description
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.workspace.folder import Workspace


def fitted_corpus(corpus: Corpus, model: Path) -> Corpus:
    """Both must mark entities of one mention, or neither. An empty corpus follows the model."""
    singletons = load_resolver(model_folder(model), quantised=False).singletons
    if singletons != corpus.singletons and (corpus.name != "none" or corpus.singletons):
        ours = "--singletons" if corpus.name == "none" else f"the corpus {corpus.name}"
        raise CorefloopError(
            f"Of the model {model} and {ours}, only {'the model' if singletons else ours} marks "
            "entities of one mention. Use --corpus none alone, or a corpus labelled as the model's."
        )
    return replace(corpus, singletons=singletons)


def choose_starter(workspace: Workspace, name: str) -> None:
    live = workspace.experiments / f"{LIVE}.yaml"
    live.write_text(live.read_text().replace("starter: accurate", f"starter: {name}"))


def take_in(workspace: Workspace, model: Path) -> None:
    """`live` gets the model's settings, since training can go on only under those.

    It keeps the workspace's language, and its own way of learning from few answers.
    """
    copy_first_member(model_folder(model), workspace.initial_model)
    saved = read_description(workspace.initial_model)[0]
    ours: dict[str, Any] = {"language": True, "optimiser": {"part_tokens", "restart_average"}}
    settings = {**saved.model_dump(mode="json", exclude=ours), "rules": saved.rules}
    live = workspace.experiments / f"{LIVE}.yaml"
    live.write_text(
        live.read_text().partition("starter:")[0]
        + "# Those of initial-model/. With another encoder or network, training starts afresh.\n"
        + yaml.safe_dump({"starter": False, "model": settings}, sort_keys=False)
    )
