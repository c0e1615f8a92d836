import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document, Span
from corefloop.corpus.passages import Passages
from corefloop.corpus.tokenising import TooManyTokens, tokenise


@given(st.text())
def test_tokens_keep_exact_offsets_and_lose_only_white_space(text):
    document = tokenise("d", text)
    assert tuple(text[start:end] for start, end in document.offsets) == document.tokens
    assert "".join(document.tokens) == "".join(text.split())


def test_sentences_end_at_full_stops_and_blank_lines_but_not_at_titles():
    document = tokenise("d", 'LEASE\n\nMrs. K. Dunne didn\'t sign. "Why?" he asked.')
    assert [" ".join(sentence) for sentence in document.sentences] == [
        "LEASE",
        "Mrs. K. Dunne did n't sign .",
        '" Why ? " he asked .',
    ]


def test_tokenising_stops_at_the_limit():
    with pytest.raises(TooManyTokens):
        tokenise("d", "a, b, c", most_tokens=4)


@pytest.mark.parametrize(
    ("clusters", "cause"),
    [([[(0, 3)]], "has 2 tokens"), ([[(1, 1)]], "has 2 tokens"), ([[(0, 1)], [(0, 1)]], "twice")],
)
def test_a_document_refuses_impossible_mentions(clusters, cause):
    with pytest.raises(CorefloopError, match=cause):
        Document("d", (("a", "b"),), clusters=clusters)


spans = st.builds(
    lambda start, width: Span(start, start + width), st.integers(0, 9), st.integers(1, 9)
)


@given(st.lists(spans, max_size=4), spans)
def test_a_span_is_in_the_passages_if_one_of_them_holds_it(passages, span):
    assert (span in Passages(passages)) == any(map(span.within, passages))


def test_the_sample_is_varied_and_has_hard_cases(sample):
    documents = [document for split in sample.splits.values() for document in split]
    assert len({document.fingerprint for document in documents}) == len(documents) >= 40
    assert all(150 <= len(document) <= 400 for document in documents)
    assert len({document.id.split("_")[0] for document in documents}) >= 5
    assert all(len(cluster) > 1 for document in documents for cluster in document.clusters)
    first_mentions = {d.words(cluster[0]).lower() for d in documents for cluster in d.clusters}
    assert len({"she", "he", "it", "they", "his", "her"} & first_mentions) > 2  # Cataphora.
    mentions = [[span for cluster in d.clusters for span in cluster] for d in documents]
    assert sum(any(a != b and a.within(b) for a in m for b in m) for m in mentions) > 20
