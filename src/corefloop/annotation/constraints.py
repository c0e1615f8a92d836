"""All that one document's answers imply. Closure is implicit in the entities."""

from collections.abc import Iterable
from typing import Any

from corefloop.annotation.answers import Answer, Scope, Verdict
from corefloop.annotation.entities import END, START, Entities
from corefloop.corpus.document import Clusters, Span, sorted_clusters


class Constraints:
    """Built from answers in the order given. One that contradicts earlier ones changes nothing.

    Attributes:
        non_mentions: Spans said not to be mentions, or replaced by a corrected span.
        affirmed: Proforms that an annotator followed up, and so took for mentions.
        asked: Every (proform, candidate) put to an annotator, skipped ones too.
        conflicts: The answers that were set aside.
    """

    def __init__(self, answers: Iterable[Answer] = ()) -> None:
        self.entities = Entities()
        self.non_mentions: set[Span] = set()
        self.affirmed: set[Span] = set()
        self.asked: set[tuple[Span, Span]] = set()
        self.conflicts: list[Answer] = []
        for answer in answers:
            self.add(answer)

    def add(self, answer: Answer) -> bool:
        """Take in an answer. False if it is a contradiction."""
        self.asked.add((answer.proform, answer.candidate))
        if answer.verdict is Verdict.SKIP:
            return True
        if self._contradicts(answer):
            self.conflicts.append(answer)
            return False
        if answer.verdict is not Verdict.YES:
            self.entities.separate(answer.proform, answer.candidate)
        if _rejects_proform(answer):
            self.non_mentions.add(answer.proform)
        if answer.verdict is not Verdict.NOT_A_MENTION:
            entity = self.entities.join([answer.subject, *answer.labels])
            bounds = {Scope.FIRST: entity.first, Scope.PRECEDING: answer.subject, Scope.ALL: END}
            entity.closed_before = max(entity.closed_before, bounds.get(answer.scope, START))
            if answer.scope is not Scope.NONE or answer.edited:
                self.affirmed.add(answer.subject)
        return True

    def must_link(self, one: Span, other: Span) -> bool:
        return self.entities.of(one) is self.entities.of(other)

    def cannot_link(self, one: Span, other: Span) -> bool:
        return not self._can_link({one, other})

    def is_settled(self, span: Span) -> bool:
        """Whether it is known what `span` points back to, be that an entity or nothing."""
        entity = self.entities.get(span)
        return span in self.non_mentions or (
            entity is not None and (entity.first < span or span <= entity.closed_before)
        )

    def clusters(self, *, singletons: bool = False) -> Clusters:
        """The confirmed entities."""
        lone = self.affirmed - self.non_mentions if singletons else set()
        return sorted_clusters(
            entity.members
            for entity in self.entities
            if len(entity.members) > 1 or entity.first in lone
        )

    def to_record(self) -> dict[str, Any]:
        """A readable, canonical form. An entity is named by its first mention."""
        entities = sorted(self.entities, key=lambda entity: entity.first)
        rivals = sorted((e.first, r.first) for e in entities for r in e.rivals if e.first < r.first)
        bounds = [e.closed_before for e in entities if START < e.closed_before < END]
        return {
            "must_link": [[span.inclusive for span in cluster] for cluster in self.clusters()],
            "cannot_link": [[one.inclusive, other.inclusive] for one, other in rivals],
            "complete_before": [span.inclusive for span in bounds],
            "complete": [e.first.inclusive for e in entities if e.closed_before == END],
            "not_a_mention": [span.inclusive for span in sorted(self.non_mentions)],
        }

    def _can_link(self, spans: set[Span]) -> bool:
        return len(spans) < 2 or (not spans & self.non_mentions and self.entities.can_join(spans))

    def _contradicts(self, answer: Answer) -> bool:
        linked = {answer.subject, *answer.labels}
        if not self._can_link(linked):
            return True
        joined = {self.entities.of(span) for span in linked}
        proform, candidate = self.entities.of(answer.proform), self.entities.of(answer.candidate)
        if _rejects_proform(answer) and (
            len(proform.members) > 1 or answer.proform in answer.labels
        ):
            return True
        if answer.verdict is not Verdict.YES and (
            proform is candidate or {proform, candidate} <= joined
        ):
            return True
        return answer.scope is Scope.FIRST and any(e.first < min(linked) for e in joined)


def _rejects_proform(answer: Answer) -> bool:
    return answer.verdict is Verdict.NOT_A_MENTION or answer.subject != answer.proform
