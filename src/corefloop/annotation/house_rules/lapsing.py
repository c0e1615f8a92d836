"""Labels that a reader only left as a house rule had them. They lapse when it is taken back."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from corefloop.annotation.answers.save import Save, Source
from corefloop.annotation.house_rules.ruling import Ruling
from corefloop.corpus.document import Span


def went_along(save: Save, ruling: Ruling) -> list[Span]:
    """The spans of its passage on which it says what the rule says, by no act of its author's."""
    passage, placed = save.query.passage, {one.span: one for one in save.placements}
    spans = {span for span in ruling.banned if span not in placed}
    for family in ruling.families:
        uses = list(chain(*family))
        accepted = [placed[s] for s in chain(*uses) if s in placed]
        accepted = [one for one in accepted if one.source is Source.ACCEPTED]
        if len(uses) > 1 and len({one.entity for one in accepted}) == 1:
            spans.update(one.span for one in accepted)
    return sorted(span for span in spans.difference(save.exempt) if span.within(passage))


def without(save: Save, lapsed: Iterable[Span]) -> Save:
    """As if its author had been told to pass over them."""
    spans = set(lapsed)
    kept = tuple(one for one in save.placements if one.span not in spans)
    return replace(save, placements=kept, exempt=tuple(sorted(spans.union(save.exempt))))
