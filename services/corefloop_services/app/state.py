"""All that a running service holds, and the thread that keeps it fresh."""

import gc
import logging
import os
import threading
import time
from functools import cache

# Now, and not with MLflow in the background: while it is half imported, any query can fail.
import sqlalchemy.orm  # noqa: F401

from corefloop.common.errors import CorefloopError
from corefloop.common.garbage import collecting_less
from corefloop.corpus.tokenising import token_offsets
from corefloop_pipelines.leading.corrections import CorrectionScorer
from corefloop_pipelines.leading.figures import TeamFigures
from corefloop_pipelines.leading.model_labels import ModelRuns
from corefloop_pipelines.live.entity_index import EntityIndex
from corefloop_pipelines.live.missed_webhooks import require_none_missed
from corefloop_pipelines.live.pool import QueryPool
from corefloop_pipelines.live.recording import ClustersShown, Recorder
from corefloop_pipelines.live.retraining import Retrainer
from corefloop_pipelines.live.serving import Champion, ServedModel
from corefloop_pipelines.live.views import Views
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.workspace.experiments import load_experiment, workspace_settings
from corefloop_pipelines.workspace.folder import Workspace
from corefloop_services.schemas.refusal import Refusal

logger = logging.getLogger(__name__)
_SECONDS_BETWEEN_ROUNDS = 1
_SECONDS_BETWEEN_INDEXING = 10


class ServiceState:
    def __init__(
        self, workspace: Workspace, experiment: str | None, host: str, mlflow: str | None
    ) -> None:
        self.workspace, self.host, self.mlflow = workspace, host, mlflow
        self.experiment = experiment  # The one to serve, if one was named.
        self.settings = workspace_settings(workspace).service
        self.live = load_experiment(workspace, LIVE)
        self.champion = Champion(workspace, experiment)
        self.answers = AnswerIndex(workspace.answers)
        self.documents = PoolDocuments(workspace, self.answers, self.live, self.settings)
        self.pool = QueryPool(self.documents)
        self.views = Views(self.live.passage.exempt_above)
        self.retrainer = Retrainer(workspace)
        self.model_runs = ModelRuns(self.documents)
        self.figures = TeamFigures(self.answers, self.live.times)
        self._corrections = CorrectionScorer(workspace.database, self.answers)
        self._next_indexing = 0.0
        self.has_tried_to_load = threading.Event()
        self.problems: dict[str, str] = {}  # What the background work last failed with.

    @property
    def model(self) -> ServedModel:
        """A request reads this once, and so keeps one version throughout."""
        if self.champion.model is None:
            cause = self.problems.get("model", "It is still loading; try again shortly.")
            raise Refusal(503, f"No model is loaded. {cause}")
        return self.champion.model

    def recorder(self, owner: str | None, shown: ClustersShown) -> Recorder:
        return Recorder(self.documents, self.model, owner, shown)

    def start(self) -> None:
        threading.Thread(target=self._keep_fresh, daemon=True).start()

    def _keep_fresh(self) -> None:
        with collecting_less():
            token_offsets("The tokeniser loads on first use.", language=self.workspace.language)
            self._do_a_round()
        while True:
            time.sleep(_SECONDS_BETWEEN_ROUNDS)
            self._do_a_round()

    def _do_a_round(self) -> None:
        tasks = {
            "scoring passages": self._score_passages,  # Before a newer model takes over.
            "model": self._take_up_champion,
            "retraining": lambda: self.retrainer.request_if_due(
                self.answers.count(), self.settings.retrain_every
            ),
            "training": self.retrainer.follow,
            "missed webhooks": lambda: require_none_missed(self.workspace),
            "reading ahead": self._read_ahead,
            "indexing names": self._index_names,
        }
        for name, task in tasks.items():
            try:
                task()
                self.problems.pop(name, None)
            except Exception as error:  # The model in hand goes on serving.
                if self.problems.get(name) != str(error):
                    logger.warning(
                        "%s: %s", name, error, exc_info=not isinstance(error, CorefloopError)
                    )
                self.problems[name] = str(error)

    def _take_up_champion(self) -> None:
        had_one, before = self.champion.model is not None, id(self.champion.model)
        try:
            self.champion.refresh(self.pool.in_use())
        finally:
            self.has_tried_to_load.set()
        if id(self.champion.model) != before:
            # A full collection goes through every library's objects, and stalls a save by 0.6 s.
            if had_one:
                gc.unfreeze()
                gc.collect()
            gc.freeze()

    def _score_passages(self) -> None:
        if model := self.champion.model:
            self._corrections.catch_up(model)

    def _read_ahead(self) -> None:
        if model := self.champion.model:
            self.pool.read_ahead(model)

    def _index_names(self) -> None:
        """The command line then finds what the model has read, too."""
        if time.monotonic() < self._next_indexing:
            return
        if EntityIndex.of(self.documents, self.champion.model).catch_up():
            self._next_indexing = time.monotonic() + _SECONDS_BETWEEN_INDEXING


@cache
def service_state() -> ServiceState:
    """From the environment that `corefloop serve` sets. Any other server needs tokens."""
    workspace = Workspace.open(os.environ.get("COREFLOOP_WORKSPACE") or ".")
    return ServiceState(
        workspace,
        os.environ.get("COREFLOOP_EXPERIMENT") or None,
        os.environ.get("COREFLOOP_HOST", "0.0.0.0"),
        os.environ.get("COREFLOOP_MLFLOW") or None,
    )
