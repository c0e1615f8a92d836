"""People's answers in force, in memory, kept up to date with the log."""

import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from random import Random

from corefloop.annotation.answers import Answer, AnyAnswer, Verdict, holds_out, pair_answers
from corefloop.annotation.answers.save import NO_TEXT
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decisions import merged
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.decisions.state import Decisions, Dispute
from corefloop.corpus.document import Span
from corefloop.corpus.passages import tokens_in
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.answers import AnswerLog, Entry

Pair = tuple[Span, Span]


@dataclass(frozen=True)
class DocumentState:
    """One document's answers, by id. It never changes: a new answer makes a new one.

    Attributes:
        version: The id of the document's latest entry in the log, be that a retraction.
        merged_before: The decisions of the first so many answers, which saves merging those again.
        made_at: When this process learnt of it, by the monotonic clock.
    """

    answers: dict[int, AnyAnswer] = field(default_factory=dict)
    version: int = field(default=0, compare=False)
    merged_before: tuple[int, Decisions | None] = field(
        default=(0, None), compare=False, repr=False
    )
    made_at: float = field(default_factory=time.monotonic, compare=False, repr=False)

    @cached_property
    def decisions(self) -> Decisions:
        count, earlier = self.merged_before
        return merged(dict(islice(self.answers.items(), count, None)), earlier)

    def constraints(self) -> Constraints:
        return constraints_of(self.decisions)

    def after(self, entries: Sequence[Entry]) -> "DocumentState":
        answers = dict(self.answers)
        is_merged = "decisions" in vars(self)
        start = (len(answers), self.decisions) if is_merged else self.merged_before
        for entry in entries:
            if entry.answer:
                answers[entry.id] = entry.answer
            else:
                del answers[entry.retracts]
                start = (0, None)
        return DocumentState(answers, entries[-1].id, start)

    def extends(self, earlier: "DocumentState") -> bool:
        """Whether all of `earlier`'s answers are still in force."""
        return earlier.answers.keys() <= self.answers.keys()

    def follows(self, earlier: "DocumentState", by_at_most: int) -> bool:
        """Whether this state is `earlier` with a few more answers, none of them a review."""
        new = [given for n, given in self.answers.items() if n not in earlier.answers]
        is_minor = len(new) <= by_at_most and not any(given.query.replaced for given in new)
        return is_minor and self.extends(earlier)

    def by(self, annotator: str) -> "DocumentState":
        return DocumentState(
            {n: given for n, given in self.answers.items() if given.annotator == annotator}
        )

    @cached_property
    def held_out(self) -> bool:
        return holds_out(self.answers.values())

    @cached_property
    def reviewed(self) -> list[Span]:
        spans = (answer.query.replaced for answer in self.answers.values())
        return [span for span in spans if span and span != NO_TEXT]

    @cached_property
    def reviewed_tokens(self) -> int:
        return tokens_in(self.reviewed)

    @cached_property
    def disputes(self) -> list[Dispute]:
        return self.decisions.disputes()

    @cached_property
    def conflicts(self) -> list[int]:
        """The answers of which a part is in dispute."""
        return list(dict.fromkeys(dispute.answer for dispute in self.disputes))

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
        self._history: list[Entry] = []
        self.last_document: dict[str, str] = {}  # By annotator.

    def states(self) -> dict[str, DocumentState]:
        """By document, as the log stands now."""
        with self._lock:
            new = defaultdict(list)
            for entry in self._log.entries_after(LIVE, self._read_up_to):
                new[entry.document_id].append(entry)
                self._history.append(entry)
                if entry.answer:
                    self.last_document[entry.answer.annotator] = entry.document_id
                self._read_up_to = entry.id
            for name, entries in new.items():
                self._states[name] = self._states.get(name, DocumentState()).after(entries)
            return dict(self._states)

    def history(self) -> list[Entry]:
        """Every entry of the log, oldest first."""
        self.states()
        return list(self._history)

    def state(self, document_id: str) -> DocumentState:
        return self.states().get(document_id, DocumentState())

    def count(self) -> int:
        return sum(len(state.answers) for state in self.states().values())
