"""Random answers and scores over a few spans, so that they often collide."""

from itertools import pairwise

import numpy as np
from hypothesis import strategies as st

from corefloop.annotation.answers import Answer, Review, Scope, Verdict
from corefloop.annotation.answers.save import Merge, Placement, Save, Source
from corefloop.annotation.decisions import merged
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.scores import NO_CANDIDATE, Scores
from corefloop.corpus.document import Document, Span, sorted_clusters

SPANS = sorted([*(Span(n, n + 1) for n in range(8)), Span(0, 2), Span(1, 3), Span(4, 7)])
DOCUMENT = Document("d", (tuple("abcdefgh"),))
spans = st.sampled_from(SPANS)


def word(n):
    return Span(n, n + 1)


def said(proform, candidate, verdict, mentions=(), **more):
    """An answer on one-word spans."""
    given = tuple(map(word, mentions))
    return Answer("d", word(proform), word(candidate), Verdict(verdict), given, **more)


def reviewed(start, end, *entities, **more):
    clusters = sorted_clusters(map(word, e) for e in entities)
    return Review("d", Span(start, end), clusters, **more).as_save()


def numbered(answers):
    return dict(enumerate(answers, start=1))


def simulated(answers):
    """Their decisions under the paper's rule."""
    return merged(numbered(answers), drop_disputed=True)


def constrained(answers):
    return constraints_of(simulated(answers))


def scored(links, count=8, singletons=False):
    """Scores of one-word spans, from {proform: {antecedent: probability}}."""
    antecedents, values = np.full((count, count), NO_CANDIDATE), np.zeros((count, count), "f4")
    for row in range(count):
        antecedents[row, :row] = range(row)
        for other, probability in links.get(row, {}).items():
            values[row, other] = probability
    return Scores(
        tuple(map(word, range(count))), antecedents, values, np.ones(count, "f4"), singletons
    )


@st.composite
def pair_answers(draw, scopes=tuple(Scope), edits=True):
    proform, candidate = draw(st.lists(spans, min_size=2, max_size=2, unique=True))
    verdict = draw(st.sampled_from([Verdict.YES, Verdict.NO, *Verdict]))
    if verdict not in (Verdict.YES, Verdict.NO):
        return Answer("d", proform, candidate, verdict)
    mentions = tuple(sorted(draw(st.sets(spans, max_size=2)) - {proform, candidate}))
    edited = draw(st.none() | st.none() | spans.filter(proform.__ne__)) if edits else None
    return Answer("d", proform, candidate, verdict, mentions, draw(st.sampled_from(scopes)), edited)


@st.composite
def clusterings(draw):
    owners = draw(st.dictionaries(spans, st.integers(0, 3)))
    return sorted_clusters([s for s in owners if owners[s] == entity] for entity in range(4))


@st.composite
def reviews(draw):
    start = draw(st.integers(0, 7))
    passage = Span(start, draw(st.integers(start + 1, 8)))
    exempt = tuple(span for span in sorted(draw(st.sets(spans))) if span.within(passage))
    more = {"exempt": exempt, "anchored": True} if draw(st.booleans()) else {}
    return Review("d", passage, draw(clusterings()), **more).as_save()


any_answers = st.lists(pair_answers() | pair_answers() | reviews(), max_size=8)


@st.composite
def scores(draw):
    """Some spans did not survive pruning."""
    kept = sorted(draw(st.sets(spans, min_size=5)))
    rng, count = np.random.default_rng(draw(st.integers(0, 10**6))), len(kept)
    earlier = np.tri(count, k=-1, dtype=bool)
    odds = np.exp(3 * rng.normal(size=(count, count))) * earlier
    links = odds / (1 + odds.sum(axis=1, keepdims=True))
    antecedents = np.where(earlier, np.arange(count), NO_CANDIDATE)
    mentions = rng.random(count).astype("f4")
    return Scores(tuple(kept), antecedents, links.astype("f4"), mentions, draw(st.booleans()))


ENTITIES = st.sampled_from("ABC")


@st.composite
def saves(draw, among=tuple(SPANS), reads=True):
    """By nobody, and based on nothing."""
    sources = st.sampled_from([Source.MARKED, Source.ACCEPTED, Source.BULK])
    chosen = draw(st.dictionaries(st.sampled_from(among), st.none() | ENTITIES, max_size=4))
    placements = [Placement(span, entity, draw(sources)) for span, entity in chosen.items()]
    for span in draw(st.sets(spans, max_size=1)) - chosen.keys():
        placements.append(Placement(span, draw(ENTITIES), Source.GUESSED))
    merges = [Merge(draw(ENTITIES), draw(ENTITIES)) for _ in range(draw(st.integers(0, 4)) // 4)]
    passage = draw(st.none() | st.sampled_from([Span(0, 4), Span(4, 8)])) if reads else None
    return Save("d", 0, tuple(placements), tuple(merges), passage=passage)


def saved(annotator, based_on, placements, source="marked", **more):
    """`placements` gives each one-word span its entity, or None."""
    made = tuple(Placement(word(n), entity, Source(source)) for n, entity in placements.items())
    return Save("d", based_on, made, annotator=annotator, **more)


def scores_of(document):
    """Those of a model that is sure of the document's entities."""
    earlier = {b: a for cluster in document.clusters for a, b in pairwise(cluster)}
    spans = tuple(sorted(span for cluster in document.clusters for span in cluster))
    rows = np.array([spans.index(earlier[s]) if s in earlier else NO_CANDIDATE for s in spans])
    rows = rows.reshape(-1, 1).astype(np.int64)
    links = (rows != NO_CANDIDATE).astype(np.float32)
    return Scores(spans, rows, links, np.ones(len(spans), np.float32), False)
