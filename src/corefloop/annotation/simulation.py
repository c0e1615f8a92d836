"""The simulated annotator: apart from evaluation, the only reader of a pool document's gold."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from corefloop.annotation.answers import Answer, PassageQuery, Query, Review, Save, Scope, Verdict
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.protocol import Protocol
from corefloop.corpus.document import Clusters, Span, sorted_clusters, without_singletons
from corefloop.evaluation.corrections import matched

NAME = "simulated"


class SimulatedAnnotator:
    """Answers queries on one document from its gold clusters, whatever their mentions' widths.

    Args:
        singletons: Whether the gold marks them. If not, a span that it lacks may yet be a
            mention, and the verdict on it is a plain "no".
        candidates: The spans that a careless annotator picks from.
    """

    def __init__(
        self,
        gold: Clusters,
        protocol: Protocol,
        *,
        singletons: bool,
        candidates: Sequence[Span],
        rng: Random,
    ) -> None:
        self._entity_of = {span: cluster for cluster in gold for span in cluster}
        self._gold = gold if singletons else without_singletons(gold)
        self._protocol = protocol
        self._singletons = singletons
        self._candidates = candidates
        self._rng = rng

    def answer(self, query: Query, known: Constraints) -> Answer:
        edited = self._corrected(query.proform)
        subject = edited or query.proform
        others = [span for span in self._entity_of.get(subject, ()) if span != subject]
        said_yes = edited is None and query.candidate in others
        scope = self._protocol.scope(said_yes=said_yes)
        mentions = self._look_for(scope, subject, others)
        if scope is Scope.FIRST and self._protocol.forward and not mentions:
            scope = Scope.ALL  # Nothing before it and nothing after.
        given = [subject, query.candidate] if said_yes else [subject]
        verdict = Verdict.YES if said_yes else Verdict.NO
        if self._singletons and subject not in self._entity_of and scope is not Scope.NONE:
            verdict = Verdict.NOT_A_MENTION
        if scope is not Scope.FIRST:
            mentions = _not_yet_implied(mentions, given, known)
        slips = sorted({self._perhaps_wrong(span) for span in mentions} - set(given))
        return Answer(
            query.document_id,
            query.proform,
            query.candidate,
            verdict,
            tuple(slips),
            scope,
            edited,
            NAME,
        )

    def review(self, query: PassageQuery, shown: Clusters = ()) -> Save:
        """`shown` is the model's guess for the document, parts of which may go uncorrected."""
        given: dict[Span, int] = {}  # A slip onto a span that is listed already adds nothing.
        for number, cluster in enumerate(query.part_of(self._as_left(query, shown))):
            for span in cluster:
                if (chosen := self._perhaps_wrong(span)) == span or chosen not in given:
                    given[chosen] = number
        return Review(
            query.document_id,
            query.passage,
            _grouped(given),
            annotator=NAME,
            exempt=query.exempt,
            anchored=True,
        ).as_save()

    def _as_left(self, query: PassageQuery, shown: Clusters) -> Clusters:
        """The gold, but for the wrong, misplaced and missing mentions that are overlooked."""
        if not self._protocol.oversight_rate:
            return self._gold
        owner = {span: number for number, cluster in enumerate(self._gold) for span in cluster}
        meant = matched(shown, owner, {})
        guess = {s: meant.get(n, len(self._gold) + n) for n, c in enumerate(shown) for s in c}
        for span in sorted(s for s in owner.keys() | guess.keys() if s.within(query.passage)):
            if self._rng.random() < self._protocol.oversight_rate:
                owner.pop(span, None)
                owner |= {span: guess[span]} if span in guess else {}
        left = _grouped(owner)
        return left if self._singletons else without_singletons(left)

    def _corrected(self, proform: Span) -> Span | None:
        if not self._protocol.edit or proform in self._entity_of:
            return None
        return min(
            (span for span in self._entity_of if span.overlaps(proform)),
            key=lambda span: (abs(span.start - proform.start) + abs(span.end - proform.end), span),
            default=None,
        )

    def _look_for(self, scope: Scope, subject: Span, others: list[Span]) -> list[Span]:
        if scope is Scope.NONE:
            return []
        visible = [span for span in others if span < subject or self._protocol.forward]
        # The first of them is the entity's first mention, or else the nearest that follows.
        return visible[:1] if scope is Scope.FIRST else visible

    def _perhaps_wrong(self, span: Span) -> Span:
        slips = self._rng.random() < self._protocol.error_rate
        return self._rng.choice(self._candidates) if slips and self._candidates else span


def _grouped(owners: dict[Span, int]) -> Clusters:
    entities: dict[int, list[Span]] = defaultdict(list)
    for span, number in owners.items():
        entities[number].append(span)
    return sorted_clusters(entities.values())


def _not_yet_implied(mentions: list[Span], given: list[Span], known: Constraints) -> list[Span]:
    """One mention of each known entity is enough: nobody marks the same links twice."""
    seen = {known.entities.get(span) or span for span in given}
    needed = []
    for span in mentions:
        if (entity := known.entities.get(span) or span) not in seen:
            seen.add(entity)
            needed.append(span)
    return needed
