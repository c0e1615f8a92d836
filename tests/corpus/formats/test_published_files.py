"""Other people's files, as they were published."""

import pytest
import udapi

from corefloop.common.errors import CorefloopError
from corefloop.corpus.formats import read_documents, write_documents


def test_one_document_in_three_formats_has_the_same_clusters(test_data):
    names = "corefud.conllu", "typed-ids.conll", "relations.tsv"
    reading = read_documents(test_data / "formats" / f"court_loan.{name}" for name in names)
    assert len(reading.documents) == 3
    assert len({(document.tokens, document.clusters) for document in reading.documents}) == 1


def test_a_mention_on_an_empty_node_is_counted(test_data):
    (note,) = read_documents([test_data / "formats/corefud.empty-nodes.conllu"]).notes
    assert note.startswith("Mentions on empty nodes, left out: 1 ")


def test_broken_brackets_are_refused_with_their_lines(test_data):
    with pytest.raises(CorefloopError, match=r"(?s)line 2: .*never closes.*line 7: .*never opened"):
        read_documents([test_data / "formats/unopened-bracket.conll"])


@pytest.mark.parametrize(
    ("name", "expected"),
    [("ontogum", (237, 233_926, 30_719)), ("litbank", (100, 210_532, 29_103))],
)
def test_corpora_have_their_published_sizes_and_survive_writing(
    test_data, tmp_path, name, expected
):
    reading = read_documents([test_data / "corpora" / name / "coref"])
    corpus = reading.documents
    mentions = sum(len(entity) for document in corpus for entity in document.clusters)
    assert (len(corpus), sum(map(len, corpus)), mentions + reading.repeated_mentions) == expected
    assert [document.id for document in corpus] == [file.stem for file in reading.sources]
    some = corpus[::25]
    for ending in ".jsonl", ".conll", ".tsv", ".conllu":
        write_documents(some, path := tmp_path / f"out{ending}")
        back = read_documents([path]).documents
        assert [(d.tokens, d.clusters) for d in back] == [(d.tokens, d.clusters) for d in some]
    parsed = udapi.Document()
    parsed.from_conllu_string(path.read_text("utf-8"))
    assert len(parsed.coref_mentions) == sum(len(e) for d in some for e in d.clusters)
