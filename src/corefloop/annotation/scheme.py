"""Telling from a team's labels whether it marks entities of one mention."""

from collections.abc import Iterable

from corefloop.annotation.example import Example
from corefloop.corpus.document import Clusters, Span, without_singletons
from corefloop.corpus.parts import is_part
from corefloop.corpus.passages import tokens_in

_FEWEST = 3  # Fewer may be slips.
_SHARE_IF_ALL_IS_READ, _SHARE_OTHERWISE = 0.02, 0.06


def marks_singletons(examples: Iterable[Example]) -> bool:
    """In a passage, a mention may stand alone only because the rest of its entity is unread.

    So there it counts only if its words come nowhere else, and it takes more of them.
    """
    lone, expected = 0, 0.0
    for example in examples:
        document = example.document
        if is_part(document):
            continue
        is_whole = not example.is_from_answers or tokens_in(example.reviewed) == len(document)
        clusters = document.clusters or ()
        alone = [c[0] for c in clusters if len(c) == 1 and example.weight(c[0]) == 1]
        text = "" if is_whole or not alone else _spaced(example, Span(0, len(document)))
        lone += sum(text.count(_spaced(example, span)) < 2 for span in alone)
        known = sum(example.is_known(span) for cluster in clusters for span in cluster)
        expected += known * (_SHARE_IF_ALL_IS_READ if is_whole else _SHARE_OTHERWISE)
    return lone >= max(_FEWEST, expected)


def comparable(example: Example, clusters: Clusters | None, singletons: bool) -> Clusters:
    """What people saw of them. Without `singletons`, no model can mark what stands alone there."""
    known = example.known(clusters)
    return known if singletons else without_singletons(known)


def _spaced(example: Example, span: Span) -> str:
    return "".join(f"<{token.lower()}>" for token in example.document.tokens[slice(*span)])
