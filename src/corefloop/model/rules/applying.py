"""The rules, in their order."""

from collections.abc import Callable, Sequence

from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Document, Span
from corefloop.corpus.terms.entities import defined_entities
from corefloop.model.rules.edges import with_sane_edges
from corefloop.model.rules.people import with_people_joined
from corefloop.model.rules.terms import with_defined_terms
from corefloop.model.rules.voices import with_one_narrator, with_voices_apart


def score_with_rules(document: Document, score: Callable[[Sequence[Span]], Scores]) -> Scores:
    """`score` runs the network, with the given spans among its candidates."""
    entities = defined_entities(document)
    defined = {span for entity in entities for span in entity.mentions}
    scores = with_sane_edges(document, score(sorted(defined)))
    scores = with_defined_terms(document, scores, entities)
    scores = with_people_joined(document, scores, defined)
    return with_voices_apart(document, with_one_narrator(document, scores))
