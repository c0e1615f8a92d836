"""A workspace: one folder with a project's settings, documents, answers, runs and models."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from corefloop.common.errors import CorefloopError
from corefloop.common.files import write_atomically
from corefloop.corpus.languages import ENGLISH
from corefloop_pipelines.settings.team import TeamSettings, read_team
from corefloop_pipelines.settings.yaml_files import PAPER, RECOMMENDED
from corefloop_pipelines.store.answers import AnswerLog
from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.directives import DirectiveLog
from corefloop_pipelines.store.documents import DocumentStore
from corefloop_pipelines.store.flags import FlagStore
from corefloop_pipelines.store.house_rules import RuleBook
from corefloop_pipelines.store.tokens import TokenStore

FORMAT = 3
MARKER = "workspace.json"
DATABASE = "corefloop.db"
CHECKS = "gx"
GUIDELINES = "guidelines.md"
TEMPLATE = Path(__file__).parents[1] / "template"
_PRESETS_OF_FORMAT_2 = (
    "best",
    "exp0-qbc",
    "exp0-random",
    "exp4-allennlp",
    "pairwise",
    "whole-documents",
)


@dataclass(frozen=True)
class Workspace:
    """
    Attributes:
        singletons: Whether its labelling scheme marks, and scores, entities of one mention.
        defaults: Those of a settings file that names none.
    """

    root: Path
    corpus: str
    singletons: bool
    id: str
    language: str = ENGLISH
    defaults: str = RECOMMENDED

    @classmethod
    def open(cls, folder: Path | str) -> "Workspace":
        root = Path(folder).resolve()
        marker = root / MARKER
        if not marker.is_file():
            raise CorefloopError(
                f"{root} is not a workspace. Name one with -w, or make one with `corefloop init`."
            )
        try:
            facts = json.loads(marker.read_bytes())
            if facts["format"] > FORMAT:
                raise CorefloopError(
                    f"{root} has format {facts['format']}, and this corefloop reads up to "
                    f"{FORMAT}. Upgrade corefloop."
                )
            workspace = cls(
                root,
                facts["corpus"],
                facts["singletons"],
                facts["id"],
                facts.get("language", ENGLISH),
                facts.get("defaults", PAPER),  # Before format 3, there were no others.
            )
        except (ValueError, KeyError, TypeError):
            raise CorefloopError(
                f"{marker} is damaged. Restore it with `git -C {root} checkout {MARKER}`."
            ) from None
        if facts["format"] < FORMAT:
            workspace._upgrade(facts)
        return workspace

    @property
    def settings_file(self) -> Path:
        return self.root / "corefloop.yaml"

    @property
    def experiments(self) -> Path:
        return self.root / "experiments"

    @property
    def runs(self) -> Path:
        return self.root / "runs"

    @property
    def initial_model(self) -> Path:
        """It exists only if the workspace was made from another project's model."""
        return self.root / "initial-model"

    @property
    def cache(self) -> Path:
        """Word vectors and copies of models. Deleting them loses only time."""
        return self.root / "cache"

    @cached_property
    def database(self) -> Database:
        return Database(self.team.database or self.root / DATABASE)

    @cached_property
    def team(self) -> TeamSettings:
        return read_team(self.root)

    @property
    def documents(self) -> DocumentStore:
        return DocumentStore(self.database)

    @property
    def answers(self) -> AnswerLog:
        return AnswerLog(self.database)

    @property
    def directives(self) -> DirectiveLog:
        return DirectiveLog(self.database)

    @property
    def rules(self) -> RuleBook:
        return RuleBook(self.database)

    @property
    def flags(self) -> FlagStore:
        return FlagStore(self.database)

    @property
    def guidelines(self) -> Path:
        """The team's own file, or else the one that comes with corefloop."""
        own = (path for path in self.root.iterdir() if path.name.lower() == GUIDELINES)
        return max(own, key=lambda path: path.stat().st_mtime, default=TEMPLATE / GUIDELINES)

    @property
    def tokens(self) -> TokenStore:
        return TokenStore(self.database)

    def scratch(self, name: str) -> Path:
        """A path for locks, logs and work in progress, none of which is part of the record."""
        folder = self.root / ".scratch"
        folder.mkdir(exist_ok=True)
        return folder / name

    def _upgrade(self, facts: dict) -> None:
        """It only adds, and can be repeated. The database migrates on first use.

        The marker keeps out older releases, which would misread reviews and settings.
        """
        for name in _PRESETS_OF_FORMAT_2 if facts["format"] < 2 else ():
            if not (path := self.experiments / f"{name}.yaml").exists():
                write_atomically(path, (TEMPLATE / "experiments" / path.name).read_bytes())
        upgraded = {**facts, "format": FORMAT, "defaults": self.defaults}
        write_atomically(self.root / MARKER, json.dumps(upgraded, indent=1) + "\n")
