"""The lead's side of a language model: starting a run in the service, and what has come of them."""

import logging
import threading
from collections import Counter, defaultdict
from dataclasses import dataclass

from corefloop.annotation.answers import ModelSave
from corefloop.common.errors import CorefloopError
from corefloop_pipelines.integrations.openai.address import servers_key
from corefloop_pipelines.live.checks import Invalid, NotPossible
from corefloop_pipelines.live.model_annotator import ModelAnnotator
from corefloop_pipelines.live.serving import ServedModel
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.settings.model_job import ModelJob
from corefloop_pipelines.store.answer_index import AnswerIndex

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelWork:
    """Over all runs, whether or not it is excluded."""

    name: str
    labelled: int
    skipped: int
    tokens: int


def model_work(answers: AnswerIndex) -> list[ModelWork]:
    work: dict[str, Counter[str]] = defaultdict(Counter)
    for save in (entry.answer for entry in answers.history()):
        if isinstance(save, ModelSave):
            done = {"labelled": not save.is_skip, "skipped": save.is_skip, "tokens": save.tokens}
            work[save.annotator].update({name: int(count) for name, count in done.items()})
    return [ModelWork(name, **work[name]) for name in sorted(work)]


class ModelRuns:
    """One at a time, in a thread. `latest` is kept when it has ended."""

    def __init__(self, pool: PoolDocuments) -> None:
        self.latest: ModelAnnotator | None = None
        self._pool, self._lock = pool, threading.Lock()

    def start(self, job: ModelJob, model: ServedModel, by: str) -> None:
        try:
            annotator = ModelAnnotator(self._pool, job)
            key = servers_key(annotator.job.url)
        except CorefloopError as error:
            raise Invalid(str(error)) from None

        def run() -> None:
            logger.info("%s has asked %s at %s to label.", by, job.model, annotator.job.url)
            try:
                annotator.run(model, key)
            except CorefloopError as error:  # The overview shows it too.
                logger.warning("%s", error)

        with self._lock:
            if self.latest and self.latest.progress.is_running:
                raise NotPossible("A language model is at work. Let it end, or stop it.")
            self.latest = annotator
        threading.Thread(target=run, daemon=True).start()
