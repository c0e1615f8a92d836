"""All that one document's answers imply. Closure is implicit in the entities."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any, ClassVar

from corefloop.annotation.answers import Answer, AnyAnswer, Review, Scope, Verdict
from corefloop.annotation.answers.save import Source
from corefloop.annotation.entities import END, START, Entities
from corefloop.corpus.document import Clusters, Span, sorted_clusters
from corefloop.corpus.passages import Passages


class Constraints:
    """Built from answers in the order given. One that contradicts earlier ones changes nothing.

    That is the paper's rule, which simulated runs follow. A review replaces what was known of the
    spans inside its passage. People's answers are merged mention by mention instead, in
    `decisions`, whose `constraints_of` gives the result in this form.

    Attributes:
        asked: Every (proform, candidate) put to an annotator, skipped ones too.
        reviewed: The passages in which every mention is known.
        marked: The mentions that their reviews list.
        exempt: The spans inside them that their reviews left to the model.
        rejected: Spans said not to be mentions, or replaced by a correction.
        affirmed: Proforms that were followed up, and so taken for mentions.
        placed: Mentions whose entity a person chose over the model's links, each with its source.
        assumed: The model's guesses among the entities' members. They are not confirmed.
        conflicts: The answers that were set aside.
    """

    def __init__(self, answers: Iterable[AnyAnswer] = ()) -> None:
        self.entities = Entities()
        self.asked: set[tuple[Span, Span]] = set()
        self.reviewed: list[Span] = []
        self.marked: set[Span] = set()
        self.exempt: set[Span] = set()
        self.conflicts: list[AnyAnswer] = []
        self.rejected: set[Span] = set()
        self.affirmed: set[Span] = set()
        self.placed: dict[Span, Source] = {}
        self.assumed: set[Span] = set()
        self._passages = Passages()
        for answer in answers:
            self.add(answer)

    def add(self, answer: AnyAnswer) -> bool:
        """Take in an answer. False if it is a contradiction."""
        if type(answer) not in self._RULES:
            raise TypeError("A save refers to answers by id. Use `decisions.merged`.")
        held = self._RULES[type(answer)](self, answer)
        if not held:
            self.conflicts.append(answer)
        return held

    def set_reviewed(self, passages: list[Span]) -> None:
        self.reviewed, self._passages = passages, Passages(passages)

    def must_link(self, one: Span, other: Span) -> bool:
        return self.entities.of(one) is self.entities.of(other)

    def cannot_link(self, one: Span, other: Span) -> bool:
        return not self._can_link({one, other})

    def rejects(self, span: Span) -> bool:
        """Whether `span` is known not to be a mention."""
        return span in self.rejected or (
            span in self._passages and span not in self.marked and span not in self.exempt
        )

    def is_settled(self, span: Span) -> bool:
        """Whether it is known what `span` points back to, be that an entity or nothing."""
        entity = self.entities.get(span)
        return self.rejects(span) or (
            entity is not None
            and (entity.first < span or span <= entity.closed_before or span in self.placed)
        )

    def clusters(self, *, singletons: bool = False) -> Clusters:
        """The confirmed entities."""
        lone = self.affirmed | self.marked if singletons else set()
        return sorted_clusters(
            [s for s in entity.members if s not in self.assumed] if self.assumed else entity.members
            for entity in self.entities
            if len(entity.members) > 1 or (entity.first in lone and not self.rejects(entity.first))
        )

    def to_record(self) -> dict[str, Any]:
        """A readable, canonical form. An entity is named by its first mention."""
        entities = sorted(self.entities, key=lambda entity: entity.first)
        rivals = sorted((e.first, r.first) for e in entities for r in e.rivals if e.first < r.first)
        bounds = [e.closed_before for e in entities if START < e.closed_before < END]
        marked, exempt, distinct = sorted(self.marked), sorted(self.exempt), defaultdict(list)
        for entity in entities:
            for number in entity.reviews:
                distinct[number].append(entity.first.inclusive)
        reviews = [
            {
                "passage": passage.inclusive,
                "mentions": _inside(marked, passage),
                "distinct": distinct[number],
                "exempt": _inside(exempt, passage),
            }
            for number, passage in enumerate(self.reviewed)
        ]
        return {
            "must_link": [[span.inclusive for span in cluster] for cluster in self.clusters()],
            "cannot_link": [[one.inclusive, other.inclusive] for one, other in rivals],
            "complete_before": [span.inclusive for span in bounds],
            "complete": [e.first.inclusive for e in entities if e.closed_before == END],
            "not_a_mention": [span.inclusive for span in sorted(self.rejected)],
            "reviewed": reviews,
        }

    def _judge(self, answer: Answer) -> bool:
        self.asked.add((answer.proform, answer.candidate))
        if answer.verdict is Verdict.SKIP:
            return True
        if self._contradicts(answer):
            return False
        if answer.verdict is not Verdict.YES:
            self.entities.separate(answer.proform, answer.candidate)
        if _rejects_proform(answer):
            self.rejected.add(answer.proform)
        if answer.verdict is not Verdict.NOT_A_MENTION:
            entity = self.entities.join([answer.subject, *answer.labels])
            bounds = {Scope.FIRST: entity.first, Scope.PRECEDING: answer.subject, Scope.ALL: END}
            entity.closed_before = max(entity.closed_before, bounds.get(answer.scope, START))
            if answer.scope is not Scope.NONE or answer.edited:
                self.affirmed.add(answer.subject)
        return True

    def _review(self, review: Review) -> bool:
        """Only its mentions outside the passage can contradict anything."""
        passage, number = review.passage, len(self.reviewed)
        spared = set(review.exempt).difference(*review.clusters)
        entities = self.entities.copy(without=passage, spared=spared)
        for cluster in review.clusters:
            outside = [span for span in cluster if not span.within(passage)]
            if any(map(self.rejects, outside)) or not entities.can_join(outside):
                return False
            if any(number in entities.of(span).reviews for span in outside):
                return False
            entity = entities.join(cluster)
            entity.reviews |= {number}
            first = cluster[0]
            if review.anchored and first.within(passage) and first not in review.exempt:
                entity.closed_before = max(entity.closed_before, entity.first)
        for span in review.labels if review.anchored else ():
            # The review names one outside mention an entity, so other links to outside text stay.
            former = self.entities.get(span)
            for other in former.members if former else ():
                if (other in spared or not other.within(passage)) and entities.can_join(
                    [span, other]
                ):
                    entities.join([span, other])
        # Where an earlier review saw these words too, its other entities stay distinct from them.
        for earlier, seen in enumerate(self.reviewed):
            for span in review.labels if seen.overlaps(passage) else ():
                if span.within(seen) and span.within(passage) and span not in self.exempt:
                    entities.of(span).reviews |= {earlier}
        self.entities = entities
        for known in (self.rejected, self.affirmed, self.marked, self.exempt):
            known -= {span for span in known if span.within(passage)} - spared
        self.marked.update(chain.from_iterable(review.clusters))
        self.exempt = self.exempt.union(review.exempt) - self.marked
        self.set_reviewed([*self.reviewed, passage])
        return True

    _RULES: ClassVar[dict[type, Callable[..., bool]]] = {Answer: _judge, Review: _review}

    def _can_link(self, spans: set[Span]) -> bool:
        return len(spans) < 2 or (
            not any(map(self.rejects, spans)) and self.entities.can_join(spans)
        )

    def _contradicts(self, answer: Answer) -> bool:
        linked = {answer.subject, *answer.labels}
        if not self._can_link(linked):
            return True
        joined = {self.entities.of(span) for span in linked}
        proform, candidate = self.entities.of(answer.proform), self.entities.of(answer.candidate)
        is_mention = len(proform.members) > 1 or answer.proform in self.marked
        if _rejects_proform(answer) and (is_mention or answer.proform in answer.labels):
            return True
        are_one = proform is candidate or {proform, candidate} <= joined
        if answer.verdict is not Verdict.YES and are_one:
            return True
        return answer.scope is Scope.FIRST and any(e.first < min(linked) for e in joined)


def _rejects_proform(answer: Answer) -> bool:
    return answer.verdict is Verdict.NOT_A_MENTION or answer.subject != answer.proform


def _inside(ordered: list[Span], passage: Span) -> list[list[int]]:
    first, end = (bisect_left(ordered, (token, 0)) for token in passage)
    return [span.inclusive for span in ordered[first:end] if span.end <= passage.end]
