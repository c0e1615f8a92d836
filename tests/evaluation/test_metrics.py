"""The metrics against their definitions, written out the slow way."""

from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefloop.corpus.document import sorted_clusters
from corefloop.evaluation.metrics import evaluate


def muc(key, response):
    def pieces(entity):
        owners = [next((n for n, r in enumerate(response) if m in r), m) for m in entity]
        return len(set(owners))

    return sum(len(k) - pieces(k) for k in key), sum(len(k) - 1 for k in key)


def bcubed(key, response):
    shares = [len(k & r) / len(k) for k in key for m in k for r in response if m in r]
    return sum(shares), sum(map(len, key))


def ceafe(key, response):
    fewer, more = sorted((key, response), key=len)
    alignments = (zip(fewer, order, strict=True) for order in permutations(more, len(fewer)))
    totals = (sum(2 * len(a & b) / (len(a) + len(b)) for a, b in pairs) for pairs in alignments)
    return max(totals), len(key)


def lea(key, response):
    def links(entity):
        return set(combinations(sorted(entity), 2)) or {(mention, mention) for mention in entity}

    found = set().union(*map(links, response))
    return sum(len(k) * len(links(k) & found) / len(links(k)) for k in key), sum(map(len, key))


def percent(metric, pairs):
    fractions = [metric(*pair) for pair in pairs]
    total = sum(denominator for _, denominator in fractions)
    return 100 * sum(numerator for numerator, _ in fractions) / total if total else 0


CLUSTERS = st.dictionaries(st.integers(0, 8), st.integers(0, 4)).map(
    lambda entity: sorted_clusters(
        [(at, at + 1) for at in entity if entity[at] == number] for number in range(5)
    )
)


@given(st.lists(st.tuples(CLUSTERS, CLUSTERS), max_size=3), st.booleans())
def test_metrics_equal_their_definitions(corpus, singletons):
    result = evaluate(corpus, singletons=singletons)
    pairs = [
        [[set(entity) for entity in side if singletons or len(entity) > 1] for side in pair]
        for pair in corpus
    ]
    for metric in muc, bcubed, ceafe, lea:
        score = getattr(result, metric.__name__)
        recall, precision = percent(metric, pairs), percent(metric, [p[::-1] for p in pairs])
        f1 = 2 * recall * precision / (recall + precision) if recall else 0
        assert (score.recall, score.precision, score.f1) == pytest.approx((recall, precision, f1))
    assert result.conll_f1 == pytest.approx(
        (result.muc.f1 + result.bcubed.f1 + result.ceafe.f1) / 3
    )


def test_singletons_alone_score_nothing_on_muc():
    clusters = sorted_clusters([[(0, 1)], [(1, 2)]])
    result = evaluate([(clusters, clusters)])
    assert (result.muc.f1, result.bcubed.f1, result.ceafe.f1) == (0, 100, 100)
