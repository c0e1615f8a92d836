"""The table of answer sources. A session's steps ask it, and never test who answers."""

from pathlib import Path
from typing import Protocol

from corefloop.corpus.document import Document
from corefloop_pipelines.runs.records import Run, Session
from corefloop_pipelines.session.annotating import Labelled
from corefloop_pipelines.session.draft import Draft
from corefloop_pipelines.session.sources import everything, people, simulated
from corefloop_pipelines.settings.experiment import FULL, Experiment, answer_source_name
from corefloop_pipelines.workspace.folder import Workspace


class AnswerSource(Protocol):
    """A module with these functions."""

    def settings_of(self, workspace: Workspace, experiment: str, model: str | None) -> Experiment:
        """`model` names a preset to use in place of the one in the settings."""

    def choose_run(
        self,
        workspace: Workspace,
        experiment: str,
        settings: Experiment,
        seed: int | None,
        same_model: bool,
    ) -> Run: ...

    def next_session(self, workspace: Workspace, run: Run) -> Session | None:
        """None if the run is finished, or has nothing new to learn from."""

    def initial_model(self, workspace: Workspace, settings: Experiment) -> Path | None:
        """A trained model that takes the place of an untrained one."""

    def label(self, draft: Draft) -> Labelled:
        """All that the session trains on, and all the answers behind it."""

    def record(self, draft: Draft) -> None:
        """See that the session's answers, which have passed validation, are in the log."""

    def labelled_corpus(self, workspace: Workspace, experiment: str) -> list[Document]: ...


ANSWER_SOURCES: dict[str, AnswerSource] = {"people": people, "simulated": simulated}


def answer_source(experiment: str) -> AnswerSource:
    return everything if experiment == FULL else ANSWER_SOURCES[answer_source_name(experiment)]
