from itertools import chain

from hypothesis import given
from hypothesis import strategies as st

from corefloop.annotation.example import Example
from corefloop.corpus.document import Document, Span
from generators import word

SENTENCES = tuple(tuple(f"w{4 * row + n}" for n in range(4)) for row in range(10))
ENTITIES = ((word(1), word(13), word(25)), (word(9), word(37)), (word(22), Span(26, 30)))
DOCUMENT = Document("d", SENTENCES, tuple("ab"[n // 20] for n in range(40)), ENTITIES)


def worded(example):
    document = example.document
    return [
        [(document.words(span), example.weight(span)) for span in cluster]
        for cluster in document.clusters
    ]


def test_around_the_answers_are_the_passage_its_context_and_the_marks_elsewhere():
    example = Example(DOCUMENT, {word(1): 1.0, word(13): 0.3}, 0.3, (Span(24, 32),))
    short = example.around_answers(2)
    assert short.document.sentences == (SENTENCES[0], *SENTENCES[5:8])
    assert "".join(short.document.speakers) == "a" * 4 + "b" * 12
    assert worded(short) == [[("w1", 1), ("w25", 1)], [("w22", 0.3), ("w26 w27 w28 w29", 1)]]


def test_given_labels_stay_whole():
    assert Example(DOCUMENT).around_answers(0) == Example(DOCUMENT)


def test_pair_answers_keep_their_sentences_with_the_context():
    short = Example(DOCUMENT, {word(9): 1.0, word(37): 1.0}, 0.3).around_answers(2)
    assert short.document.sentences == (*SENTENCES[1:3], *SENTENCES[8:])


def test_the_first_few_of_many_bulk_marks_stand_for_the_rest():
    example = Example(DOCUMENT, dict.fromkeys(ENTITIES[0], 0.7), 0.3, (Span(36, 40),))
    assert example.around_answers(0).document.sentences == (
        SENTENCES[0],
        SENTENCES[3],
        SENTENCES[9],
    )


@given(
    st.lists(st.tuples(st.integers(0, 30), st.integers(1, 10)), min_size=1, max_size=3),
    st.dictionaries(st.sampled_from(list(chain(*ENTITIES))), st.sampled_from([0, 0.5, 0.7, 1])),
    st.integers(0, 12),
)
def test_no_link_that_a_person_made_is_left_out(passages, weights, context):
    example = Example(DOCUMENT, weights, 0.3, tuple(Span(at, at + n) for at, n in passages))

    def marked(one):
        return sorted(filter(None, ([m for m in entity if m[1] == 1] for entity in worded(one))))

    assert marked(example.around_answers(context)) == marked(example)
