"""People's answers in force, in memory, kept up to date with the log."""

import threading
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from corefloop.annotation.answers import Answer, AnyAnswer, Verdict, holds_out, pair_answers
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.disputes import set_aside
from corefloop.corpus.document import Span
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.answers import AnswerLog

Pair = tuple[Span, Span]


@dataclass(frozen=True)
class DocumentState:
    """One document's answers, by id. It never changes: a new answer makes a new one."""

    answers: dict[int, AnyAnswer] = field(default_factory=dict)

    def constraints(self) -> Constraints:
        return Constraints(self.answers.values())

    def follows(self, earlier: "DocumentState", by_at_most: int) -> bool:
        """Whether this state is `earlier` with a few more answers, none of them a review."""
        new = [given for n, given in self.answers.items() if n not in earlier.answers]
        kept_all = len(self.answers) - len(new) == len(earlier.answers)
        return kept_all and len(new) <= by_at_most and not any(a.query.replaced for a in new)

    def by(self, annotator: str) -> "DocumentState":
        return DocumentState(
            {n: given for n, given in self.answers.items() if given.annotator == annotator}
        )

    @cached_property
    def held_out(self) -> bool:
        return holds_out(self.answers.values())

    @cached_property
    def reviewed(self) -> list[Span]:
        has_review = any(answer.query.replaced for answer in self.answers.values())
        return self.constraints().reviewed if has_review else []

    @cached_property
    def reviewed_tokens(self) -> int:
        return len({token for passage in self.reviewed for token in range(*passage)})

    @cached_property
    def conflicts(self) -> list[int]:
        return set_aside(self.answers)

    @cached_property
    def askers(self) -> dict[Pair, set[str]]:
        """Each question asked, and who has answered or skipped it."""
        askers: dict[Pair, set[str]] = {}
        for answer in pair_answers(self.answers.values()):
            askers.setdefault((answer.proform, answer.candidate), set()).add(answer.annotator)
        return askers

    @cached_property
    def draws(self) -> dict[Pair, float]:
        """For each question with one verdict, a fixed draw that decides if it gets a second."""
        verdicts: dict[Pair, list[Answer]] = {}
        for answer in pair_answers(self.answers.values()):
            if answer.verdict is not Verdict.SKIP:
                verdicts.setdefault((answer.proform, answer.candidate), []).append(answer)
        return {
            pair: Random(f"{given[0].document_id} {pair}").random()
            for pair, given in verdicts.items()
            if len({answer.annotator for answer in given}) == 1
            and not any(pair[0].within(passage) for passage in self.reviewed)
        }

    def second_opinions(self, annotator: str, share: float) -> list[Pair]:
        return [
            pair
            for pair, draw in self.draws.items()
            if draw < share and annotator not in self.askers[pair]
        ]


class AnswerIndex:
    def __init__(self, log: AnswerLog) -> None:
        self._log = log
        self._lock = threading.Lock()
        self._read_up_to = 0
        self._states: dict[str, DocumentState] = {}
        self.last_document: dict[str, str] = {}  # By annotator.

    def states(self) -> dict[str, DocumentState]:
        """By document, as the log stands now."""
        with self._lock:
            for entry in self._log.entries_after(LIVE, self._read_up_to):
                answers = dict(self._states.get(entry.document_id, DocumentState()).answers)
                if entry.answer:
                    answers[entry.id] = entry.answer
                    self.last_document[entry.answer.annotator] = entry.document_id
                else:
                    del answers[entry.retracts]
                self._states[entry.document_id] = DocumentState(answers)
                self._read_up_to = entry.id
            return dict(self._states)

    def state(self, document_id: str) -> DocumentState:
        return self.states().get(document_id, DocumentState())

    def count(self) -> int:
        return sum(len(state.answers) for state in self.states().values())
