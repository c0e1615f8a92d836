import numpy as np
import pytest

from corefloop.corpus.document import Span
from corefloop.evaluation.intervals import Difference, jackknife, paired_difference
from corefloop.evaluation.metrics import evaluate, tally

KEY = (tuple(Span(n, n + 1) for n in range(10)),)


def run(*found):
    """A document for each count of mentions found."""
    return [tally(KEY, (KEY[0][:count],)) for count in found]


def test_pairing_finds_a_small_steady_gain_among_unlike_documents():
    better, worse = (3, 5, 7, 9, 10) * 2, (2, 4, 6, 8, 9) * 2
    gap = paired_difference(np.array([run(*better)]), np.array([run(*worse)]))
    f1 = [evaluate((KEY, (KEY[0][:n],)) for n in found).conll_f1 for found in (better, worse)]
    assert gap.mean == pytest.approx(f1[0] - f1[1])
    assert 0 < gap.low < gap.mean < gap.high < 2 * gap.mean


def test_seeds_that_disagree_put_zero_in_the_interval():
    gap = paired_difference(np.array([run(9, 9), run(5, 5)]), np.array([run(6, 6), run(6, 6)]))
    assert gap.low < 0 < gap.mean < gap.high


def test_the_jackknife_covers_the_true_f1_with_only_five_documents():
    rng = np.random.default_rng(0)
    recall = rng.normal(0.7, 0.08, (400, 5, 1, 1))
    counts = np.concatenate([recall, np.ones_like(recall)] * 2, axis=-1).repeat(4, axis=2)
    found = [jackknife(dev) for dev in counts]
    assert 0.92 < np.mean([one.low < 70 < one.high for one in found]) < 0.98
    assert jackknife(counts[0], counts[0]) == Difference(0, 0, 0)
