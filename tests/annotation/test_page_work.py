import pytest

from corefloop.annotation.answers import Answer, ModelSave, Review, Scope, Verdict
from corefloop.annotation.page_work import page_work
from corefloop.corpus.document import Document, Span
from generators import word

DOCUMENT = Document("d", tuple((*[f"w{n}"] * 9, ".") for n in range(50)))
A, B, C, D = map(word, (300, 302, 304, 306))


def test_a_passage_costs_its_corrections_its_save_its_lead_in_and_the_main_entities():
    review = Review("d", Span(300, 400), ((A, B),)).as_save()
    work = page_work(DOCUMENT, [review], ((A, B), (C, D), (word(0), word(1))))
    assert work == (2, 180 + 70)
    assert work.measures["hours_page"] == pytest.approx((2 * 3 + 60) / 3600)


def test_what_was_just_read_is_not_read_again():
    first, second = (Review("d", Span(at, at + 100), ()).as_save() for at in (100, 200))
    assert page_work(DOCUMENT, [second], (), earlier=[first]) == (1, 90)


def test_a_whole_document_costs_each_of_its_screens():
    assert page_work(DOCUMENT, [Review("d", Span(0, 500), ()).as_save()], ()) == (2, 450 + 70)


def test_pair_questions_cost_what_was_not_suggested_and_the_text_that_is_searched():
    every, far = (
        Answer("d", B, A, Verdict.YES, (C, D), Scope.ALL),
        Answer("d", A, word(0), Verdict.NO),
    )
    assert page_work(DOCUMENT, [far], ()) == (1, 99 + 9)
    assert page_work(DOCUMENT, [every, far], ((A, B, C),)) == (3 + 1, 450)


def test_a_language_model_costs_nobody_any_time():
    assert page_work(DOCUMENT, [ModelSave("d", Span(0, 100), "model")], ()) == (0, 0)
