"""A language model takes passages from the queue, as a person does, and labels them.

A reply is logged as it arrives, and a passage that is in the log is not asked about again. So a
kill loses only the requests that were under way.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, replace
from random import Random

from corefloop.annotation.answers import ModelSave
from corefloop.annotation.language_model.checking import sample_draws
from corefloop.annotation.language_model.prompt import Brief, Question, second_try
from corefloop.annotation.language_model.replies import Unusable, read_reply
from corefloop.common.errors import CorefloopError
from corefloop.common.progress import counter
from corefloop.common.words import counted
from corefloop_pipelines.integrations.openai.address import checked_url, notice
from corefloop_pipelines.live.briefing import brief
from corefloop_pipelines.live.serving import Champion, ServedModel
from corefloop_pipelines.queries.leasing import Place
from corefloop_pipelines.queries.passage_queue import PassageQueue
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.settings.model_job import ModelJob
from corefloop_pipelines.store.leases import release_all
from corefloop_pipelines.workspace.folder import Workspace
from corefloop_pipelines.workspace.locks import one_language_model

logger = logging.getLogger(__name__)
Ask = Callable[[list[dict[str, str]]], tuple[str, int]]
_MOST_FAILURES = 10  # In a row. After that, more would only cost money.
_WITH_A_SECOND_TRY = 2.5  # The cost of a passage, in first requests.


@dataclass
class Progress:
    """Of one run. `skipped` passages had no usable reply, and the endpoint `declined` others."""

    labelled: int = 0
    skipped: int = 0
    declined: int = 0
    tokens: int = 0
    is_running: bool = True
    ending: str = ""

    def __str__(self) -> str:
        said = f"Labelled {counted(self.labelled, 'passage')} with {counted(self.tokens, 'token')}."
        said += f" Skipped {self.skipped:,} after two unusable replies." * bool(self.skipped)
        said += f" The endpoint turned down {self.declined:,}." * bool(self.declined)
        return f"{said} {self.ending}".strip()


class ModelAnnotator:
    """For one run. Once `stop` is set, it only waits for the replies that are under way."""

    def __init__(self, pool: PoolDocuments, job: ModelJob) -> None:
        self.job = job.model_copy(update={"url": checked_url(job.url)})
        self.progress, self.stop = Progress(), threading.Event()
        by_doubt = pool.live.passage.model_copy(update={"order": "corrections"})
        live = pool.live.model_copy(update={"passage": by_doubt})  # In whatever order people go.
        self._pool = PoolDocuments(pool.workspace, pool.answers, live, pool.service)
        self._lock = threading.Lock()
        self._dearest = self._failures = 0
        self._fault = "It did not reply with the passage's own text, in marks that can be read."

    def run(self, model: ServedModel, key: str) -> Progress:
        """Whatever ends it, `progress` says so. Ctrl-C is no error."""
        from corefloop_pipelines.integrations.openai.endpoint import Endpoint  # Slow to import.

        job, workspace = self.job, self._pool.workspace
        try:
            if warning := notice(job.url):
                logger.warning("%s", warning)
            endpoint = Endpoint(job.url, job.model, key, job.reply_tokens, self.stop)
            with closing(endpoint), one_language_model(workspace):
                try:
                    self._label_all(model, endpoint.ask)
                finally:
                    release_all(workspace.database, job.model)
        except CorefloopError as error:
            self.progress.ending = str(error)
            raise CorefloopError(str(self.progress)) from None
        except KeyboardInterrupt:
            self.progress.ending = "It was stopped."
        except Exception as error:
            self.progress.ending = f"It failed ({type(error).__name__}). See the log."
            raise
        finally:
            self.progress.is_running = False
        return self.progress

    def _label_all(self, model: ServedModel, ask: Ask) -> None:
        job, draws, queue = self.job, sample_draws(Random()), PassageQueue(self._pool)
        asked: dict[Future[None], Place] = {}
        questions, left = self._questions(model, queue, asked), job.passages
        with (
            counter(f"Labelling with {job.model}", job.passages, "passage") as advance,
            ThreadPoolExecutor(job.parallel) as threads,
        ):
            try:
                while True:
                    while left and self._has_room(len(asked)) and (turn := next(questions, None)):
                        future = threads.submit(self._label, model, ask, *turn, next(draws))
                        asked[future], left = (turn[0].document.id, turn[0].passage), left - 1
                    if not asked:
                        break
                    if left:
                        queue.read_ahead(model)
                    for future in wait(asked, 1, FIRST_COMPLETED).done:
                        del asked[future]
                        future.result()
                        advance(counted(self.progress.tokens, "token"))
            except BaseException:
                self.stop.set()
                logger.info("Stopping, once the replies that are under way have been saved.")
                raise
        if self._failures >= _MOST_FAILURES or self.progress.declined == job.passages - left > 0:
            raise CorefloopError(f"{self._fault} Check the model and the size of its context.")
        if self.stop.is_set():
            self.progress.ending = "It was stopped."
        elif left and not self._has_room(0):
            self.progress.ending = f"More would risk the budget of {job.tokens:,} tokens."
        elif left:
            self.progress.ending = "No other passage is open to it."
        else:
            self.progress.ending = "Run it again to go on."

    def _has_room(self, under_way: int) -> bool:
        """Under a budget, the first passage goes alone, to show what one costs."""
        if self.stop.is_set() or under_way >= self.job.parallel or self._failures >= _MOST_FAILURES:
            return False
        if self.job.tokens is None or not self._dearest:
            return self.job.tokens is None or not under_way
        reserve = (under_way + 1) * _WITH_A_SECOND_TRY * self._dearest
        return self.progress.tokens + reserve <= self.job.tokens

    def _questions(
        self, model: ServedModel, queue: PassageQueue, asked: dict[Future[None], Place]
    ) -> Iterator[tuple[Question, Brief]]:
        """Never a second opinion, a held-out document's passage, or one that has model labels."""
        pool, name, briefed = self._pool, self.job.model, None
        passed = {
            (save.document_id, save.passage)
            for save in pool.answers.in_force().values()
            if isinstance(save, ModelSave) and (not save.is_skip or save.annotator == name)
        }
        while True:
            lead, states = pool.answers.directives(), pool.answers.states()
            if lead.excludes(name, time.time()):
                raise CorefloopError(
                    f"The lead has excluded the work of {name!r}. Include it first."
                )
            under_way = set(asked.values())  # It holds their leases, so it is offered them again.
            offers = queue.lease(model, name, len(under_way) + 1, passed - under_way)
            new = (o for o in offers if (o.document.id, o.query.spans[0]) not in under_way)
            if (offer := next(new, None)) is None:
                return
            document, passage = offer.document, offer.query.spans[0]
            passed.add((document.id, passage))
            state = pool.answers.state(document.id)
            is_labelled = any(passage.within(s.passage) for s in state.decisions.model_saves)
            if offer.is_second_opinion or state.held_out or is_labelled:
                continue
            if briefed != (now := (lead.version, [n for n in states if states[n].held_out])):
                briefed, told = now, brief(pool, model)
            owners = model.entities(document.id, state).owners
            yield Question(document, passage, state.decisions, owners), told

    def _label(
        self, model: ServedModel, ask: Ask, question: Question, told: Brief, is_sample: bool
    ) -> None:
        from corefloop_pipelines.integrations.openai.endpoint import Declined, Stopped

        name, progress, spent = self.job.model, self.progress, 0
        messages, scores = question.messages(told), model.read(question.document.id)[1]
        save = ModelSave(question.document.id, question.passage, name, is_skip=True)
        for _ in range(2):
            try:
                reply, tokens = ask(messages)
                with self._lock:
                    self._dearest = max(self._dearest, 0 if spent else tokens)
                    progress.tokens, spent = progress.tokens + tokens, spent + tokens
                save = read_reply(question, reply, name, scores.singletons)
                break
            except Unusable as fault:
                messages = second_try(messages, reply, str(fault))
            except Stopped:
                return
            except Declined as error:
                self._fault = str(error)
        doubted = tuple(span for span in save.doubted if span not in scores.ruling.spans)
        save = replace(
            save, doubted=doubted, is_sample=is_sample and not save.is_skip, tokens=spent
        )
        if spent:  # If not, a later run may as well try again.
            self._pool.workspace.answers.append(LIVE, [save])
        with self._lock:
            progress.labelled += not save.is_skip
            progress.skipped += save.is_skip and bool(spent)
            progress.declined += not spent
            self._failures = self._failures + 1 if save.is_skip else 0


def model_in_use(workspace: Workspace) -> ServedModel:
    """For a process other than the service."""
    champion = Champion(workspace, None)
    champion.refresh()
    assert champion.model
    return champion.model
