import re
from dataclasses import replace

import pytest

from corefloop.annotation.differences import differences
from corefloop.annotation.example import Example
from corefloop.annotation.scheme import marks_singletons
from corefloop.corpus.document import Span
from corefloop.corpus.parts import read_parts
from corefloop.corpus.sample import parse_markup
from corefloop.model import training
from corefloop.model.judging import ByMistakes
from generators import scores_of

TEXT = "[Ann|a] let [the barn|b].\n[She|a] swept [it|b].\n[Bo|c] paid, and [he|c] left."


class Believing:
    def __init__(self, marked):
        self.document = parse_markup("d", marked)

    def score(self, _document):
        return scores_of(self.document)


def without(label):
    return re.sub(rf"\[([^|]+)\|{label}\]", r"\1", TEXT)


def test_a_correction_weighs_twice_a_guess_that_was_only_accepted():
    right, in_use, new = parse_markup("d", TEXT), Believing(without("b")), Believing(without("c"))
    for example, expected in ((Example.of_answers(right), 100 / 6), (Example(right), 200 / 6)):
        judge = ByMistakes([example]).beside(in_use)
        comparison = judge.compare(judge.marking(new), {"d"})
        assert comparison == pytest.approx((expected, 200 / 6, False))


def test_only_what_somebody_saw_is_judged():
    right = parse_markup("d", TEXT)
    example = Example(right, {}, 0.3, (Span(0, right.sentence_spans[1].end),))
    assert ByMistakes([example]).score(Believing(without("c"))) == 100
    assert ByMistakes([example]).score(Believing(without("b"))) == 50


def test_a_mention_that_stands_alone_is_missed_only_where_the_scheme_has_such():
    examples = [Example(parse_markup("d", TEXT.replace("[he|c]", "he")))]
    assert ByMistakes(examples).score(Believing(without("c"))) == 100
    assert ByMistakes(examples, singletons=True).score(Believing(without("c"))) == 80


@pytest.mark.parametrize(("documents", "is_clear"), [(1, False), (5, True)])
def test_it_takes_many_more_mistakes_to_be_clearly_worse(documents, is_clear):
    judge = ByMistakes([Example(parse_markup("d", TEXT))] * documents).beside(Believing(TEXT))
    assert judge.compare(judge.marking(Believing(without("b"))), {"d"}).is_clearly_worse is is_clear


@pytest.mark.parametrize(
    ("scores", "best"),
    [
        ((50, 55, 60, 63, 65), 1),
        ((66, 67, 67.5, 67, 65), 0.5),
        ((66, 66.5, 67, 67.5, 68), 0.5),
        ((99, 98, 96, 93, 90), 0),
    ],
)
def test_the_share_follows_the_judge(scores, best):
    class Both:
        def mix(self, share):
            self.share = share

        def score(self, resolver):
            return scores[training.SHARES.index(resolver.share)]

    assert training._best_share(Both(), Both(), 0.5) == best


def test_the_differences_are_counted_and_shown_in_context():
    right = parse_markup("d", TEXT)
    old, new = (parse_markup("d", text).clusters for text in (without("b"), without("c")))
    count, *examples = differences([Example(right)], [old], [new])
    assert "mends 2 mistakes and makes 2 new ones" in count
    assert examples[0].startswith("It now marks “the barn”, as in “… Ann let the barn. She")
    assert examples[2].startswith("It no longer marks “Bo”")
    assert "exactly what the earlier" in differences([Example(right)], [old], [old])[0]


def test_the_scheme_has_singletons_if_the_labels_have_more_than_slips():
    def document(lone):
        return parse_markup("d", TEXT + "".join(f"\n[Cy{n}|n{n}] came." for n in range(lone)))

    assert [marks_singletons([Example(document(n))]) for n in (0, 2, 3)] == [False, False, True]


def test_a_mention_that_stands_alone_only_in_its_passage_says_nothing_of_the_scheme():
    first = "[Ann|a] let [the barn|b] to [Bo|c].\n"
    repeated = parse_markup("d", first + "Ann let the barn to Bo.")
    once = parse_markup("d", first + "It rained.")
    read = (repeated.sentence_spans[0],)
    assert not marks_singletons([Example(repeated, {}, 0.3, read)])
    assert marks_singletons([Example(once, {}, 0.3, read)])
    assert not marks_singletons(map(Example, read_parts(replace(once, read=read))))
