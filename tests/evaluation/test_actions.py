import pytest
from hypothesis import given

import generators as some
from corefloop.corpus.document import Span
from corefloop.evaluation.actions import page_actions
from corefloop.evaluation.corrections import corrections
from generators import word

TOKENS = ("Ana", "she", "her", "Ana", "it", "its", "rent", "pays")
A, B, C, D, E, F = map(word, range(6))


@pytest.mark.parametrize(
    ("guessed", "right", "actions"),
    [
        pytest.param(((A, B), (C, D)), ((A, B, C, D),), 1, id="a merge"),
        pytest.param(((A, B, C), (E, F)), ((A, B), (C, E, F)), 1, id="a drag"),
        pytest.param(((A, B), (E, F)), ((A, B),), 1, id="a whole entity removed"),
        pytest.param(((A, B, E, F),), ((A, B),), 2, id="two mentions removed"),
        pytest.param(((A, B),), ((A, B, D),), 1, id="the same words selected"),
        pytest.param(((A, B),), ((A, B, C),), 2, id="the entity chosen, and other words selected"),
        pytest.param((), ((E, F),), 2, id="a new entity"),
        pytest.param(((A, B, C),), ((A, B), (C,)), 2, id="a click and N"),
        pytest.param(((A, B, Span(3, 5)),), ((A, B, D),), 1, id="edges corrected"),
    ],
)
def test_each_gesture_is_one_action(guessed, right, actions):
    assert page_actions(TOKENS, guessed, right) == actions


@given(some.clusterings(), some.clusterings())
def test_only_a_right_guess_is_free_and_no_correction_takes_over_two(guessed, right):
    actions, wrong = page_actions(TOKENS, guessed, right), corrections(guessed, right)
    assert bool(wrong) <= actions <= 2 * wrong
