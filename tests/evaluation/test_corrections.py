from hypothesis import given

import generators as some
from corefloop.evaluation.corrections import corrections
from generators import word

A, B, C, D, E, F = map(word, range(6))


def test_each_mention_to_add_remove_or_move_is_one():
    assert corrections(((A, B, C), (D, F)), ((A, B), (C, D, E))) == 3
    assert corrections(((A, B), (C, D, E)), ((A, B, C, D, E),)) == 2


@given(some.reviews())
def test_nothing_is_wrong_with_the_right_answer_and_all_with_none(review):
    assert corrections(review.groups, review.groups) == 0
    assert corrections((), review.groups) == sum(map(len, review.groups))
