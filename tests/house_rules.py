"""House rules that depart from the starter's guidelines, and annotators who keep to them."""

from dataclasses import dataclass
from itertools import chain

from corefloop.annotation.answers import PassageQuery, Review
from corefloop.corpus.document import Span, sorted_clusters


def uses(document, words):
    """Where the text has these words, in any letter case, with any possessive 's."""
    wanted, tokens = words.lower().split(), [token.lower() for token in document.tokens]
    ends = (n + len(wanted) for n in range(len(tokens)) if tokens[n : n + len(wanted)] == wanted)
    return [Span(e - len(wanted), e + (tokens[e : e + 1] in (["'s"], ["’s"]))) for e in ends]


@dataclass(frozen=True)
class Never:
    wordings: tuple[str, ...]

    def spans(self, document):
        return {span for words in self.wordings for span in uses(document, words)}

    def applied(self, document):
        banned = self.spans(document)
        kept = ([span for span in cluster if span not in banned] for cluster in document.clusters)
        return document.labelled(sorted_clusters(c for c in kept if len(c) > 1))

    def breaches(self, document):
        """How many, and of how many cases."""
        banned = self.spans(document)
        return len(banned.intersection(chain(*document.clusters))), len(banned)


@dataclass(frozen=True)
class Always(Never):
    """Every use is a mention, and all are one entity, wherever there are two or more."""

    def cases(self, document):
        return spans if len(spans := self.spans(document)) > 1 else set()

    def applied(self, document):
        spans = self.cases(document)
        others = [cluster for cluster in document.clusters if spans.isdisjoint(cluster)]
        joined = spans.union(*(c for c in document.clusters if not spans.isdisjoint(c)))
        return document.labelled(sorted_clusters([*others, joined]))

    def breaches(self, document):
        spans = self.cases(document)
        together = max((len(spans.intersection(c)) for c in document.clusters), default=0)
        return len(spans) - together, len(spans)


@dataclass(frozen=True)
class Same(Always):
    """Two terms are one entity, wherever a document has both."""

    def cases(self, document):
        has_both = all(uses(document, words) for words in self.wordings)
        return self.spans(document) if has_both else set()

    def breaches(self, document):
        """The uses of the rarer term that are not in the entity of the commoner one."""
        rare, common = sorted(({*uses(document, words)} for words in self.wordings), key=len)
        entity = max(document.clusters, key=lambda c: len(common.intersection(c)), default=())
        return len(rare - {*entity}), len(rare)


def review_under(rule, guessed, passage, exempt):
    """The annotator applies the rule to the model's guesses, and accepts the rest of them."""
    right, touched = (rule.applied(guessed), rule.spans(guessed)) if rule else (guessed, set())
    exempt = tuple(span for span in exempt if span not in touched)
    clusters = PassageQuery(guessed.id, passage, exempt).part_of(right.clusters)
    return Review(guessed.id, passage, clusters, exempt=exempt, anchored=True, annotator="ana")
