"""The record of each run: an experiment under one seed, and its finished sessions."""

import hashlib
import json
import time
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from corefloop.common.errors import CorefloopError
from corefloop.common.files import write_atomically
from corefloop.model.training import Epoch
from corefloop_pipelines.runs.plan import Plan
from corefloop_pipelines.settings.experiment import LIVE, StoredExperiment
from corefloop_pipelines.workspace.experiments import require_experiment
from corefloop_pipelines.workspace.folder import Workspace

HASH_DIGITS = 16
SUMMARY = "summary.md"  # In a run's folder: that of its latest session.
Tallies = dict[str, list[list[float]]]  # By document, for intervals.


class Learnt(BaseModel):
    """What a model has learnt of people's work.

    Attributes:
        texts: The first `HASH_DIGITS` of each training document's `text_hash`.
        latest: The time of each annotator's latest answer in it.
        rules: The house rules that were in force, each as a sentence.
    """

    texts: list[str] = []
    latest: dict[str, float] = {}
    rules: list[str] = []


class Trial(BaseModel):
    """How a model that learnt from people's labels was judged.

    Attributes:
        kept_back: The documents whose labels, or some of them, were kept out of the trial.
        share: How much was kept of what training changed in the initial model.
        mentions: How many it was compared with the `champion` on; 0 if there were too few.
        new, old: Its weighted mistakes in 100 of those, and the champion's.
    """

    by: Literal["dev_f1", "mistakes", "nothing"]
    kept_back: list[str] = []
    share: float | None = None
    champion: int | None = None
    mentions: int = 0
    new: float = 0.0
    old: float = 0.0
    is_clearly_worse: bool = False


class Session(BaseModel):
    """`afresh` marks the training from scratch that follows a run's last session.

    Attributes:
        learnt, left_out: In a session on people's answers: what went in, and in words what did not.
        dev_set, dev_tallies: In such a session, the dev set's hash and the model's counts on it.
        earlier_tallies: Those of earlier versions that were first scored on another dev set.
        outcome: Whether it became the champion and why, in words.
    """

    number: int
    started: float
    afresh: bool = False
    inputs: str = ""  # A hash of what it was given: a session with nothing new is not run.
    answers_seen: int = 0  # For `live`: those in force when it began.
    measured_on: str = ""
    flow_run: str = ""
    parent_version: int | None = None
    measures: dict[str, float] = {}
    data_hash: str = ""
    data_commit: str = ""
    epochs: list[Epoch] = []
    test_tallies: Tallies = {}
    device: str = ""
    model_version: int | None = None
    ended: float = 0.0
    learnt: Learnt | None = None
    trial: Trial | None = None
    left_out: list[str] = []
    dev_set: str = ""
    dev_tallies: Tallies = {}
    earlier_tallies: dict[int, Tallies] = {}
    outcome: str = ""
    why_no_gpu: str | None = None  # Only if the machine had one.
    answers_by: dict[str, int] | None = None  # Those that it trained on, counted by person.
    mlflow_run: str = ""  # As its place in MLflow's page: experiments/1/runs/ID.
    differences: list[str] = []  # From the version that was in use, in words and with examples.

    @property
    def name(self) -> str:
        return "final" if self.afresh else f"session {self.number}"


class Run(BaseModel):
    experiment: str
    seed: int
    settings: StoredExperiment
    plan: Plan
    sessions: list[Session] = []

    @property
    def is_open_ended(self) -> bool:
        """If so it never finishes, and each session takes all answers in force, not only new."""
        return self.experiment == LIVE

    @property
    def stream(self) -> str:
        """Its name in the answer log."""
        return self.experiment if self.is_open_ended else f"{self.experiment}/{self.seed}"

    @property
    def folder(self) -> Path:
        """Relative to the workspace."""
        return Path("runs", self.experiment, f"seed-{self.seed}")

    @property
    def length(self) -> int | None:
        """How many models it trains: the seed's, one a batch, and one afresh."""
        if self.is_open_ended:
            return None
        return len(self.plan.batches) + 2 if self.plan.batches else 1

    @property
    def finished(self) -> bool:
        return len(self.sessions) == self.length

    def inputs_hash(self, number: int, *more: str) -> str:
        """Of all that session `number` is given."""
        given = [self.model_dump_json(exclude={"sessions"}), *more, number]
        return hashlib.sha256(json.dumps(given).encode()).hexdigest()

    def next_session(self, parent: int | None, *inputs: str, **facts: Any) -> Session:
        number = len(self.sessions)
        return Session(
            number=number,
            started=time.time(),
            inputs=self.inputs_hash(number, *inputs),
            measured_on=self.plan.measured_on,
            parent_version=parent,
            **facts,
        )

    def save(self, workspace: Workspace) -> None:
        write_atomically(workspace.root / self.folder / "run.json", self.model_dump_json(indent=1))

    def total(self, measure: str) -> float:
        """Over its sessions."""
        counted = self.sessions[-1:] if self.is_open_ended else self.sessions
        return sum(session.measures.get(measure, 0) for session in counted)

    def summary(self) -> dict[str, Any]:
        rows = [
            {
                "session": session.number,
                "labels_per_query": None,
                **session.measures,
                "model_version": session.model_version,
                "data_hash": session.data_hash,
                **(
                    {"left_out": session.left_out, "outcome": session.outcome}
                    if session.learnt
                    else {}
                ),
                **({"differences": session.differences} if session.differences else {}),
            }
            for session in self.sessions
        ]
        return {
            "seed": self.seed,
            "finished": self.finished,
            "measured_on": self.plan.measured_on,
            "final": rows.pop() if self.sessions[-1].afresh else None,
            "sessions": rows,
            "test_f1": self.sessions[-1].measures.get("test_f1"),
        }


def read_runs(workspace: Workspace, experiment: str = "*") -> list[Run]:
    """The runs with a finished session, the one that ran last at the end."""
    runs = []
    for path in workspace.runs.glob(f"{experiment}/seed-*/run.json"):
        try:
            runs.append(Run.model_validate_json(path.read_bytes()))
        except ValidationError:
            raise CorefloopError(
                f"{path} is damaged. Restore it with `git -C {workspace.root} checkout {path}`."
            ) from None
    return sorted(runs, key=lambda run: run.sessions[-1].ended)


def latest_runs(workspace: Workspace) -> dict[str, Run]:
    return {run.experiment: run for run in read_runs(workspace)}


def chosen_run(workspace: Workspace, experiment: str | None) -> Run:
    """The experiment's latest run. By default: `live` if it has a model, else what ran last."""
    runs = read_runs(workspace)
    wanted = [run for run in runs if run.experiment == (experiment or LIVE)]
    if wanted or (runs and not experiment):
        return (wanted or runs)[-1]
    if experiment:
        require_experiment(workspace, experiment)
    raise CorefloopError(
        f"{workspace.root} has no model{f' for {experiment}' if experiment else ''} yet. "
        f"Train one with `corefloop run {experiment or LIVE}`."
    )
