"""One document's answers, and what follows from them."""

import time
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from random import Random

from corefloop.annotation.answers import (
    Answer,
    AnyAnswer,
    ModelSave,
    Verdict,
    holds_out,
    pair_answers,
)
from corefloop.annotation.answers.save import NO_TEXT, Save
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decisions import merged
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.decisions.state import Decisions, Dispute
from corefloop.annotation.house_rules.lapsing import without
from corefloop.corpus.document import Span
from corefloop.corpus.passages import tokens_in
from corefloop_pipelines.store.answers import Entry
from corefloop_pipelines.store.directives import Directives
from corefloop_pipelines.store.upholding import upheld

Pair = tuple[Span, Span]


@dataclass(frozen=True)
class DocumentState:
    """One document's answers in force, by id. It never changes: a new answer makes a new one.

    Attributes:
        version: The id of the document's latest entry in the log, be that a retraction.
        merged_before: The decisions of the first so many answers, which saves merging those again.
        made_at: When this process learnt of it, by the monotonic clock.
        entries: All of the document's in the log, whether or not they are in force.
        lead_holds_out: What the lead has said of holding it out, which prevails over answers.
        lapsed: The saves that went along with a house rule since taken back, and now have gaps.
    """

    answers: dict[int, AnyAnswer] = field(default_factory=dict)
    version: int = field(default=0, compare=False)
    merged_before: tuple[int, Decisions | None] = field(
        default=(0, None), compare=False, repr=False
    )
    made_at: float = field(default_factory=time.monotonic, compare=False, repr=False)
    entries: tuple[Entry, ...] = field(default=(), compare=False, repr=False)
    lead_holds_out: bool | None = None
    lapsed: Container[str] = field(default=(), compare=False, repr=False)

    @cached_property
    def decisions(self) -> Decisions:
        """A held-out document's labels are to be gold, so a language model's are not even shown."""
        if not (self._merged.model_saves and self.held_out):
            return self._merged
        by_people = self._merged.copy()
        by_people.model_saves, by_people.model_labelled = [], set()
        return by_people

    @cached_property
    def _merged(self) -> Decisions:
        count, earlier = self.merged_before
        return merged(dict(islice(self.answers.items(), count, None)), earlier)

    def constraints(self) -> Constraints:
        return self._constraints

    @cached_property
    def _constraints(self) -> Constraints:
        return constraints_of(self.decisions)

    def after(self, entries: Sequence[Entry], lead: Directives, name: str) -> "DocumentState":
        answers = dict(self.answers)
        is_merged = "_merged" in vars(self)
        start = (len(answers), self._merged) if is_merged else self.merged_before
        every = (*self.entries, *entries)
        rulings = upheld(every, lead) if any(entry.settles for entry in entries) else {}
        for entry in entries:
            if entry.answer and not lead.excludes(entry.answer.annotator, entry.time):
                answers[entry.id] = entry.answer
                if isinstance(entry.answer, Save) and (gaps := lead.lapsed.get(str(entry.id))):
                    answers[entry.id] = without(entry.answer, map(Span.from_inclusive, gaps))
            elif answers.pop(entry.retracts, None):
                start = (0, None)
            if entry.id in rulings:
                answers[entry.id] = rulings[entry.id]
        return DocumentState(
            answers,
            entries[-1].id if entries else self.version,
            start,
            entries=every,
            lead_holds_out=lead.held_out.get(name),
            lapsed=lead.lapsed,
        )

    def extends(self, earlier: "DocumentState") -> bool:
        """Whether all of `earlier`'s answers are still in force, and any others came later.

        A language model's new labels change the guesses, and so are not just more answers.
        """
        is_later = list(islice(self.answers, len(earlier.answers))) == list(earlier.answers)
        return is_later and len(self.decisions.model_saves) == len(earlier.decisions.model_saves)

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
        """Excluding an annotator does not undo their hold-out."""
        if self.lead_holds_out is not None:
            return self.lead_holds_out
        return holds_out((self.given or self.answers).values())

    @property
    def teaches(self) -> bool:
        return not self.held_out and not all(answer.is_skip for answer in self.answers.values())

    @cached_property
    def given(self) -> dict[int, AnyAnswer]:
        """All answers but those undone: the excluded too, and those that lost a dispute."""
        undone = {entry.retracts for entry in self.entries if not entry.overruled}
        return {e.id: e.answer for e in self.entries if e.answer and e.id not in undone}

    @cached_property
    def _asked(self) -> list[Answer]:
        """The pair answers in force, and those that lost a dispute, which are not asked again."""
        lost = {entry.retracts for entry in self.entries if entry.overruled}
        losers = [answer for number, answer in self.given.items() if number in lost]
        return list(pair_answers([*self.answers.values(), *losers]))

    @cached_property
    def annotators(self) -> list[str]:
        """Not those who only skipped a question, or settled a dispute."""
        given = (answer for answer in self.answers.values() if not answer.is_skip)
        work = (a for a in given if not (isinstance(a, Save) and a.settlements))
        return sorted({answer.annotator for answer in work} - {""})

    @cached_property
    def reviewed(self) -> list[Span]:
        """A held-out document's labels are its gold, so no mention may be left to the model.

        Nor may one be whose label has lapsed. Such passages are to be read again.
        """
        saves = [(n, a) for n, a in self.answers.items() if isinstance(a, Save)]
        gaps = {n: s.exempt for n, s in saves if self.held_out or str(n) in self.lapsed}
        unchecked = self.decisions.unchecked() if any(gaps.values()) else set()
        return [s.passage for n, s in saves if s.passage and unchecked.isdisjoint(gaps.get(n, ()))]

    @cached_property
    def ever_read(self) -> list[Span]:
        """By anyone, whether or not their answer is in force."""
        return [
            e.answer.passage
            for e in self.entries
            if isinstance(e.answer, Save) and e.answer.passage
        ]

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
        for answer in self._asked:
            askers.setdefault((answer.proform, answer.candidate), set()).add(answer.annotator)
        return askers

    @cached_property
    def draws(self) -> dict[Pair, float]:
        """For each question with one verdict, a fixed draw that decides if it gets a second."""
        verdicts: dict[Pair, list[Answer]] = {}
        for answer in self._asked:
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

    @cached_property
    def passage_draws(self) -> dict[Span, float]:
        """The same for each passage that only one person has read."""
        by_people = (a for a in self.answers.values() if not isinstance(a, ModelSave))
        given = (a for a in by_people if a.query.replaced not in (None, NO_TEXT))
        readings = {(answer.query.spans[0], answer.annotator): answer for answer in given}
        return {
            passage: Random(f"{answer.document_id} {passage}").random()
            for (passage, reader), answer in readings.items()
            if not any(passage.overlaps(other) for other, who in readings if who != reader)
        }

    def second_readings(self, annotator: str, share: float) -> list[Span]:
        """Those drawn, but for any that this annotator has read before."""
        drawn = [passage for passage, draw in self.passage_draws.items() if draw < share]
        own = (a.query.replaced for a in self.given.values() if a.annotator == annotator)
        seen = [passage for passage in own if passage] if drawn else []
        return [passage for passage in drawn if not any(map(passage.overlaps, seen))]
