"""From a path that a user gives to the folder of a saved model."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote

import yaml

from corefloop.annotation.house_rules.rule import Rule, read_rules
from corefloop.common.errors import CorefloopError
from corefloop.model.interface import DESCRIPTION
from corefloop.model.resolver import read_description
from corefloop.model.starter import STARTERS

_CHAMPIONS = """
    SELECT a.name, v.storage_location FROM registered_model_aliases a
    JOIN model_versions v ON v.name = a.name AND v.version = a.version
    WHERE a.alias = 'champion' ORDER BY a.name = 'live',
        (SELECT max(creation_time) FROM model_versions WHERE name = a.name)
"""
_HOUSE_RULES = "SELECT subject, value FROM directives WHERE topic = 'rules' ORDER BY id"


def model_folder(path: Path, experiment: str | None = None) -> Path:
    """`path` is a starter's name, an exported model, or a workspace, whose champion is taken."""
    if name := starter_named(path):
        path = STARTERS[name]
    if (path / "workspace.json").is_file():
        return _champion(path.resolve(), experiment)
    if not (path / DESCRIPTION).is_file():
        cause = (
            f"holds neither {DESCRIPTION} nor workspace.json" if path.is_dir() else "is no folder"
        )
        raise CorefloopError(
            f"{path} is not a model: it {cause}. Name a workspace, a starter (accurate or fast), "
            "or a folder that `corefloop model export` wrote."
        )
    if experiment:
        raise CorefloopError(f"{path} is one model, not a workspace. Name no experiment.")
    return path


def house_rules_of(path: Path) -> tuple[Rule, ...]:
    """Those in force in a workspace, or else those that came with the model."""
    if not (path / "workspace.json").is_file():
        return read_rules(model_folder(path))
    # While nothing has it open, reading it otherwise would leave files beside it.
    mode = "mode=ro" if any(path.glob("corefloop.db-*")) else "immutable=1"
    try:
        logged = _read_pairs(path.resolve() / "corefloop.db", _HOUSE_RULES, mode)
    except sqlite3.Error as error:
        if "no such table" in str(error):  # An older release made it.
            return ()
        raise CorefloopError(
            f"Cannot read the house rules of {path}: {error}. Check it with `corefloop doctor`."
        ) from None
    latest = map(json.loads, logged.values())
    return tuple(Rule.from_record(record) for record in latest if record["state"] == "in force")


def starter_named(path: Path) -> str | None:
    """A model or a workspace of the user's comes first, if it has that name."""
    is_taken = any((path / name).is_file() for name in (DESCRIPTION, "workspace.json"))
    return str(path) if str(path) in STARTERS and not is_taken else None


def language_of(path: Path, experiment: str | None = None) -> str:
    """That of the model at `path`, which is not loaded."""
    return read_description(model_folder(path.expanduser(), experiment))[0].language


def _champion(root: Path, experiment: str | None) -> Path:
    """By default that of `live`, or else of the experiment that ran last.

    MLflow's database is read directly, so that predicting needs no MLOps tool and changes nothing.
    """
    team, store = root / "team.yaml", root / "mlflow"
    try:
        if team.exists() and "mlflow" in (yaml.safe_load(team.read_bytes()) or ()):
            raise CorefloopError(
                f"{root} keeps its models on the team's servers. Write one to a folder with "
                "`corefloop model export`, and name that."
            )
        champions = _read_pairs(store / "mlflow.db", _CHAMPIONS)
        if not champions or (experiment and experiment not in champions):
            raise CorefloopError(
                f"{root} has no model{f' for {experiment}' if experiment else ''} yet. "
                f"Train one with `corefloop run {experiment or 'live'}`."
            )
        # Addresses begin with the place where the workspace last was, which is noted here.
        former = (store / "artifact-root.txt").read_text()
    except (sqlite3.Error, yaml.YAMLError, OSError) as error:
        raise CorefloopError(
            f"Cannot read the models of {root}: {error}. Check it with `corefloop doctor`."
        ) from None
    inside = unquote(champions[experiment or list(champions)[-1]].removeprefix(f"{former}/"))
    return store / "artifacts" / inside / "artifacts" / "resolver"


def _read_pairs(database: Path, query: str, mode: str = "mode=ro") -> dict[str, str]:
    if not database.exists():
        return {}
    with closing(sqlite3.connect(f"{database.as_uri()}?{mode}", 60, uri=True)) as connection:
        return dict(connection.execute(query))
