"""All that a running service holds, and the thread that keeps it fresh."""

import logging
import os
import threading
import time
from functools import cache

from corefloop.corpus.tokenising import token_offsets
from corefloop.errors import CorefloopError
from corefloop_pipelines.experiments import LIVE, load_experiment, workspace_settings
from corefloop_pipelines.live.desk import Desk
from corefloop_pipelines.live.ledger import Ledger
from corefloop_pipelines.live.passage_desk import PassageDesk
from corefloop_pipelines.live.retraining import Retrainer
from corefloop_pipelines.live.serving import Champion, ServedModel
from corefloop_pipelines.workspace import Workspace
from corefloop_services.refusal import Refusal

logger = logging.getLogger(__name__)
_SECONDS_BETWEEN_ROUNDS = 1


class Office:
    def __init__(
        self, workspace: Workspace, experiment: str | None, host: str, mlflow: str | None
    ) -> None:
        self.workspace, self.host, self.mlflow = workspace, host, mlflow
        self.settings = workspace_settings(workspace).service
        self.live = load_experiment(workspace, LIVE)
        self.champion = Champion(workspace, experiment)
        self.ledger = Ledger(workspace.answers)
        self.desk = Desk(workspace, self.ledger, self.live, self.settings)
        self.passage_desk = PassageDesk(
            workspace.database,
            self.ledger,
            self.desk,
            self.live.passage,
            self.settings.lease_seconds,
        )
        self.retrainer = Retrainer(workspace)
        self.problems: dict[str, str] = {}  # What the background work last failed with.

    @property
    def model(self) -> ServedModel:
        """A request reads this once, and so keeps one version throughout."""
        if self.champion.model is None:
            cause = self.problems.get("model", "It is still loading; try again shortly.")
            raise Refusal(503, f"No model is loaded. {cause}")
        return self.champion.model

    def open(self) -> None:
        threading.Thread(target=self._keep_house, daemon=True).start()

    def _keep_house(self) -> None:
        token_offsets("The tokeniser loads on first use.")
        chores = {
            "model": lambda: self.champion.refresh(self.desk.in_use()),
            "retraining": lambda: self.retrainer.request_if_due(
                self.ledger.count(), self.settings.retrain_every
            ),
            "training": self.retrainer.follow,
            "reading ahead": self._read_ahead,
        }
        while True:
            for name, chore in chores.items():
                try:
                    chore()
                    self.problems.pop(name, None)
                except Exception as error:  # The model in hand goes on serving.
                    if self.problems.get(name) != str(error):
                        logger.warning(
                            "%s: %s", name, error, exc_info=not isinstance(error, CorefloopError)
                        )
                    self.problems[name] = str(error)
            time.sleep(_SECONDS_BETWEEN_ROUNDS)

    def _read_ahead(self) -> None:
        if model := self.champion.model:
            for name in self.desk.coming_up(model):
                model.read(name)
            for name in self.desk.in_use():
                model.clusters(name, self.ledger.page(name))
            self.passage_desk.survey(model)


@cache
def office() -> Office:
    """From the environment that `corefloop serve` sets. Any other server needs tokens."""
    workspace = Workspace.open(os.environ.get("COREFLOOP_WORKSPACE") or ".")
    return Office(
        workspace,
        os.environ.get("COREFLOOP_EXPERIMENT") or None,
        os.environ.get("COREFLOOP_HOST", "0.0.0.0"),
        os.environ.get("COREFLOOP_MLFLOW") or None,
    )
