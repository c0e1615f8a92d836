"""Giving the clusters of a passage that was read blind the ids of the document's entities.

Without them, a cluster would be tied to the rest of its entity only by the first reader's work.
"""

from corefloop.annotation.answers import Review, Save
from corefloop.annotation.answers.save import Placement, Source
from corefloop.annotation.decisions.entity_list import Owners, by_entity
from corefloop.annotation.decisions.state import Decisions
from corefloop.evaluation.corrections import matched


def as_save(review: Review, known: Decisions, shown: Owners, current: Owners) -> Save:
    """The reader was `shown` the model's own entities. `current` are those under `known`."""
    clusters, guessed, entities = review.clusters, by_entity(shown), by_entity(current)
    as_shown = matched(clusters, shown, {})
    ids = matched(clusters, current, {})
    # A cluster that the first reader has none of goes by its guessed mentions elsewhere.
    ids = matched(
        [guessed.get(as_shown.get(n, ""), ()) for n in range(len(clusters))], current, ids
    )
    listed = {span for cluster in clusters for span in cluster}
    removed = (s for s in shown.keys() - listed - set(review.exempt) if s.within(review.passage))
    placements = [Placement(span, None) for span in removed]
    for number, cluster in enumerate(clusters):
        entity = ids.get(number) or f"{known.unused_id(cluster[0])}.{len(known.readings)}"
        for span in cluster:
            is_left = span in shown and shown[span] == as_shown.get(number)
            placements.append(
                Placement(span, entity, Source.ACCEPTED if is_left else Source.MARKED)
            )
        for first in entities.get(entity, ())[:1]:
            if first not in known.marks and not first.within(review.passage):
                placements.append(Placement(first, entity, Source.GUESSED))
    return Save(
        review.document_id,
        0,
        tuple(sorted(placements, key=lambda placement: placement.span)),
        passage=review.passage,
        exempt=tuple(span for span in review.exempt if span not in listed),
        held_out=review.held_out,
        annotator=review.annotator,
        seconds=review.seconds,
        may_settle=review.may_settle,
    )
