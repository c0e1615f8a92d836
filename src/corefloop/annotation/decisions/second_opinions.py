"""Giving the clusters of a passage that was read blind the ids of the document's entities.

Without them, a cluster would be tied to the rest of its entity only by the first reader's work.
"""

from dataclasses import replace

from corefloop.annotation.answers import Save
from corefloop.annotation.answers.save import Placement, Source
from corefloop.annotation.decisions.entity_list import Owners, by_entity
from corefloop.annotation.decisions.state import Decisions
from corefloop.evaluation.corrections import matched


def with_ids(review: Save, known: Decisions, shown: Owners, current: Owners) -> Save:
    """The reader was `shown` the model's own entities. `current` are those under `known`."""
    # The model may join entities that answers only leave apart. Those go by their own ids.
    current = current | {s: entity for s in known.marks if (entity := known.entity_of(s))}
    clusters, guessed, entities = review.groups, by_entity(shown), by_entity(current)
    passage = review.query.passage
    as_shown = matched(clusters, shown, {})
    ids = matched(clusters, current, {})
    # A cluster that the first reader has none of goes by its guessed mentions elsewhere.
    ids = matched(
        [guessed.get(as_shown.get(n, ""), ()) for n in range(len(clusters))], current, ids
    )
    listed = {span for cluster in clusters for span in cluster}
    # What the first reader left to the model, and this one was not shown, nobody has decided.
    unshown = (s for s in known.unchecked() if s.within(passage) and s not in shown)
    exempt = {*review.exempt, *unshown} - listed
    removed = (span for span in shown.keys() - listed - exempt if span.within(passage))
    placements = [Placement(span, None) for span in removed]
    for number, cluster in enumerate(clusters):
        entity = ids.get(number) or f"{known.unused_id(cluster[0])}.{len(known.readings)}"
        for span in cluster:
            is_left = span in shown and shown[span] == as_shown.get(number)
            placements.append(
                Placement(span, entity, Source.ACCEPTED if is_left else Source.MARKED)
            )
        for first in entities.get(entity, ())[:1]:
            if first not in known.marks and first not in listed and not first.within(passage):
                placements.append(Placement(first, entity, Source.GUESSED))
    placements.sort(key=lambda placement: placement.span)
    return replace(
        review,
        placements=tuple(placements),
        exempt=tuple(sorted(exempt)),
        is_review=False,
        anchored=False,
    )
