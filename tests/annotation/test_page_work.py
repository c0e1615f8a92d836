import pytest

from corefloop.annotation.answers import Answer, Review, Scope, Verdict
from corefloop.annotation.page_work import page_work
from corefloop.corpus.document import Document, Span
from generators import word

DOCUMENT = Document("d", tuple((*[f"w{n}"] * 9, ".") for n in range(50)))
A, B, C, D = map(word, (300, 302, 304, 306))


def test_a_passage_costs_its_corrections_its_save_and_reading_with_a_lead_in():
    review = Review("d", Span(300, 400), ((A, B),)).as_save()
    work = page_work(DOCUMENT, [review], ((A, B), (C, D), (word(0), word(1))))
    assert (work["page_actions"], work["words_read"]) == (2, 180)
    assert work["hours_page"] == pytest.approx((2 * 3 + 180 / 250 * 60) / 3600)


def test_pair_questions_cost_what_was_not_suggested_and_one_reading():
    every = Answer("d", B, A, Verdict.YES, (C, D), Scope.ALL)
    work = page_work(DOCUMENT, [every, Answer("d", D, word(0), Verdict.NO)], ((A, B, C),))
    assert (work["page_actions"], work["words_read"]) == (3 + 1, 450)
