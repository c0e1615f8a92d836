"""The team's work and agreement. A document's part is worked out again only when it changes."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from corefloop.annotation.agreement import Comparison, PairAgreement, People, comparisons, pooled
from corefloop.annotation.answers import AnyAnswer, Save
from corefloop.annotation.answers.save import NO_TEXT, Source
from corefloop.annotation.cost import Times
from corefloop.annotation.house_rules.rule import Rule
from corefloop.annotation.label_counts import LabelRates, label_counts
from corefloop.annotation.timing import Measured, summarised_times
from corefloop.corpus.document import Document
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.store.document_state import DocumentState


@dataclass(frozen=True)
class _Part:
    document_id: str
    state: DocumentState
    work: dict[str, Counter[str]]
    last_active: dict[str, float]
    comparisons: list[Comparison]
    timed: list[dict[str, float]]
    labels: dict[tuple[Rule, ...], Counter[str]] = field(default_factory=dict)  # By rules.


class TeamFigures:
    def __init__(self, answers: AnswerIndex, times: Times) -> None:
        self._answers, self._times = answers, times
        self._lock = threading.Lock()
        self._parts: dict[str, _Part] = {}
        self._counts: dict[int, tuple[dict[str, float], dict[str, float]]] = {}  # By answer.

    def work(self) -> dict[str, Counter[str]]:
        """Each person's totals of what `_counted` counts, with `documents` and `excluded`."""
        totals: dict[str, Counter[str]] = defaultdict(Counter)
        for part in self._current(with_removed=True):
            for name, counts in part.work.items():
                totals[name].update(counts)
        return totals

    def last_active(self) -> dict[str, float]:
        parts = self._current(with_removed=True)
        return dict(sorted(entry for part in parts for entry in part.last_active.items()))

    def agreement(self) -> dict[People, PairAgreement]:
        """For each two people who have answered the same thing, excluded or not."""
        found: dict[People, list[Comparison]] = defaultdict(list)
        for comparison in self._comparisons():
            found[comparison.people].append(comparison)
        return {people: pooled(found[people]) for people in sorted(found)}

    def overall_agreement(self) -> PairAgreement:
        """Between the people who are not excluded."""
        excluded = self._answers.directives().excluded.keys()
        of_people = (one for one in self._comparisons() if not one.is_with_model)
        return pooled(one for one in of_people if excluded.isdisjoint(one.people))

    def times(self) -> dict[str, Measured]:
        return summarised_times(timed for part in self._current() for timed in part.timed)

    def label_rates(self, rules: tuple[Rule, ...], read: Callable[[str], Document]) -> LabelRates:
        """Of the answers in force."""
        totals: Counter[str] = Counter()
        for part in self._current():
            if rules not in part.labels:
                answers = part.state.answers.values()
                part.labels[rules] = label_counts(answers, rules, partial(read, part.document_id))
            totals.update(part.labels[rules])
        return LabelRates.of(totals)

    def _comparisons(self) -> Iterator[Comparison]:
        return (one for part in self._current() for one in part.comparisons)

    def _current(self, *, with_removed: bool = False) -> list[_Part]:
        with self._lock:
            states = self._answers.states(with_removed=with_removed)
            for name, state in states.items():
                if name not in self._parts or self._parts[name].state is not state:
                    self._parts[name] = self._part(name, state)
            return [self._parts[name] for name in states]

    def _part(self, name: str, state: DocumentState) -> _Part:
        work: dict[str, Counter[str]] = defaultdict(lambda: Counter(documents=1))
        lost = {entry.retracts for entry in state.entries}
        for number, answer in state.given.items():
            if number not in self._counts:
                self._counts[number] = (self._counted(answer), answer.timed())
            work[answer.annotator].update(self._counts[number][0])
            work[answer.annotator]["excluded"] += number not in state.answers and number not in lost
        last_active = {e.answer.annotator: e.time for e in state.entries if e.answer}
        timed = [self._counts[number][1] for number in state.answers if number in state.given]
        return _Part(name, state, work, last_active, comparisons(state.given), timed)

    def _counted(self, answer: AnyAnswer) -> dict[str, float]:
        """`changes` are to be set against `shown`: a review does not tell what was changed."""
        passage, mentions = answer.query.replaced, len(answer.labels)
        counts = {"answers": 1, "seconds": self._times.spent(answer), "questions": not passage}
        if passage and passage != NO_TEXT:
            counts |= {"passages": 1, "tokens": passage.end - passage.start, "mentions": mentions}
        if isinstance(answer, Save) and not answer.is_review:
            own = (p for p in answer.placements if p.source is Source.MARKED or p.entity is None)
            counts |= {"changes": sum(1 for _ in own), "shown": counts.get("mentions", 0)}
        return counts
