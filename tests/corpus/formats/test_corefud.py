"""What we write, as CorefUD's official scorer and UD's validator see it."""

import re
import subprocess
import sys
from dataclasses import replace

import pytest
import udapi
from udapi.block.corefud.movehead import MoveHead

from corefloop.corpus.document import EntityLabel, Span
from corefloop.corpus.formats import read_documents, write_documents
from corefloop.corpus.tokenising import tokenise
from corpus.formats.format_samples import CLUSTERS, CONLLU, TEXT, tabbed

TREES = tabbed("""
# newdoc id = barn
# global.Entity = eid-etype-head-other
# sent_id = barn-1
# text = The old barn's roof fell
1 The the DET _ _ 3 det _ Entity=(e7-object-6(e8-place-4
2 old old ADJ _ _ 3 amod _ Gloss=aged
2.1 _ _ _ _ _ _ _ 3:dep _
3-4 barn's _ _ _ _ _ _ _ _
3 barn barn NOUN _ _ 5 nmod _ _
4 's 's PART _ _ 3 case _ Entity=e8)
5 roof roof NOUN _ _ 6 nsubj _ Entity=e7)
6 fell fall VERB _ _ 0 root _ _

# sent_id = barn-2
# text = It
1 It it PRON _ _ 0 root _ Entity=(e7-object-1)

""")


@pytest.fixture
def key(test_data):
    return test_data / "formats" / "court_loan.corefud.conllu"


@pytest.fixture
def score(test_data):
    def score(key, response):
        scorer = test_data / "corefud-scorer" / "corefud-scorer.py"
        command = [sys.executable, "-B", scorer, key, response, "-m", "muc", "bcub", "ceafe"]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        return float(output.rpartition("CoNLL score:")[2])

    return score


@pytest.fixture
def key_with_heads(key, tmp_path):
    """As CorefUD's own files are made."""
    parsed = udapi.Document(str(key))
    MoveHead().apply_on_document(parsed)
    parsed.meta["global.Entity"] = "eid-etype-head-other"
    parsed.store_conllu(str(tmp_path / "heads.conllu"))
    return tmp_path / "heads.conllu"


def converted(path, output):
    write_documents(read_documents([path]).documents, output)
    return output


def test_a_converted_key_scores_100_and_keeps_its_lines(key, key_with_heads, score, tmp_path):
    for path in key, key_with_heads:
        stored = converted(path, tmp_path / "stored.jsonl")
        assert score(path, converted(stored, tmp_path / "out.conllu")) == 100
    lines = (
        text.read_text("utf-8").split("\n") for text in (key, converted(key, tmp_path / "a.conllu"))
    )
    for theirs, ours in zip(*lines, strict=True):
        (*before, misc), (*after, own) = theirs.split("\t"), ours.split("\t")
        assert (before, attributes(misc)) == (after, attributes(own))


def attributes(misc):
    return [item for item in misc.split("|") if not item.startswith(("Entity=", "Bridge="))]


def test_heads_without_a_tree_mostly_match_those_from_one(key_with_heads, score, save, tmp_path):
    (document,) = read_documents([key_with_heads]).documents
    write_documents([replace(document, conllu=None)], tmp_path / "out.conllu")
    text = (tmp_path / "out.conllu").read_text("utf-8").replace("d1-s", "GUM_court_loan-")
    assert score(key_with_heads, save("out.conllu", text)) > 80  # First words would give 40.


def test_heads_come_from_the_tree_and_count_empty_nodes(save, tmp_path):
    output = converted(save("a.conllu", TREES), tmp_path / "b.conllu").read_text()
    expected = TREES.replace("e7-object", "e2-").replace("e8-place", "e1-")
    assert output == expected.replace("e7)", "e2)").replace("e8)", "e1)")


def test_a_document_keeps_its_lines_and_none_of_its_labels(read):
    (document,) = read("a.conllu", TREES).documents
    assert "barn-2" in document.unlabelled().conllu
    assert "Entity=(" not in document.conllu


def test_kept_sentences_stay_apart_under_a_mention_that_crosses_them(read, tmp_path):
    (document,) = read("a.conllu", TREES).documents
    document = document.labelled([[Span(5, 7), Span(0, 1)]])
    (note,) = write_documents([document], tmp_path / "b.conllu")
    assert "only corefloop will read: 1" in note
    assert read_documents([tmp_path / "b.conllu"]).documents == (document,)


def test_a_crossing_mention_that_an_earlier_release_wrote_is_read(read):
    content = CONLLU.replace("0\t_\t_\t_\n", "0\t_\t_\tCrossing=e2:2:predicted\n", 1)
    (document,) = read("a.conllu", content).documents
    assert (document.clusters[1], document.confirmed) == (((1, 3), (2, 4), (5, 6)), ())


@pytest.mark.parametrize("start", ["", "# newdoc\n"])
def test_a_document_without_an_id_keeps_its_first_line_and_its_name(save, tmp_path, start):
    path = save("rent.conllu", CONLLU.replace("# newdoc id = rent\n", start))
    output = converted(path, tmp_path / "other.conllu")
    assert re.findall("# newdoc.*\n", output.read_text("utf-8")) == [start] * bool(start)
    assert read_documents([output]).documents[0].id == "rent"


def test_lines_that_no_longer_fit_the_tokens_are_not_written(read, tmp_path):
    (document,) = read("a.conllu", TREES).documents
    document = replace(tokenise("barn", TEXT), conllu=document.conllu)
    assert "no longer match" in write_documents([document], tmp_path / "b.conllu")[0]
    assert read_documents([tmp_path / "b.conllu"]).documents == (document,)


def test_what_came_in_another_format_passes_the_validator(test_data, tmp_path):
    labels = (
        EntityLabel("a", "Zoë (the “Tenant”)", "party", ("marked", "guessed")),
        EntityLabel("b", "rent", "abstract", ("accepted", "bulk")),
    )
    documents = [
        tokenise("named", TEXT).labelled(CLUSTERS, CLUSTERS[1:], labels),
        tokenise("crossing", TEXT).labelled([[(0, 3), (2, 7)], [(1, 4)]]),
        tokenise("raw", f"{TEXT}\n\n(It is.)Next one\u037e Rene\u0301e"),
        *read_documents([test_data / "formats" / "court_loan.relations.tsv"]).documents,
    ]
    write_documents(documents, tmp_path / "out.conllu")
    back = read_documents([tmp_path / "out.conllu"]).documents
    assert [document.tokens for document in back] == [document.tokens for document in documents]
    command = [sys.executable, "-m", "udtools.cli", "--lang=en", "--coref", tmp_path / "out.conllu"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "*** PASSED ***" in result.stdout + result.stderr
