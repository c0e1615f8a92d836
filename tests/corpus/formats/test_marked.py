import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Span
from corefloop.corpus.formats import marked, read_documents, write_documents
from corefloop.corpus.formats.source import Notes
from corefloop.corpus.tokenising import tokenise


def read(folder, text, name="sale.marked.txt"):
    (folder / name).write_bytes(text.encode())
    [document] = read_documents([folder]).documents
    return document


@pytest.mark.parametrize("name", ["sale.marked.txt", "sale.MARKED.TXT"])
def test_marks_nest_and_labels_are_alike_in_any_case(tmp_path, name):
    text = "{Norrel, Inc.|seller} ships {{its| Seller} presses|goods} \\{a\\|b\\} to C:\\x."
    text += "\r\n{They|goods} go."
    document = read(tmp_path, text, name)
    assert (document.id, document.text) == (
        "sale",
        "Norrel, Inc. ships its presses {a|b} to C:\\x.\nThey go.",
    )
    assert [list(map(document.words, c)) for c in document.clusters] == [
        ["Norrel, Inc.", "its"],
        ["its presses", "They"],
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{Ann|a}\n{Bo came.\n", "never closes"),
        ("Ann\nBo|b} came.", "never opened"),
        ("Ann\n{Bo} came.", "without a label"),
    ],
)
def test_a_broken_mark_is_refused_with_its_line(tmp_path, text, cause):
    with pytest.raises(CorefloopError, match=f"sale.marked.txt, line 2: .*{cause}"):
        read(tmp_path, text)


@given(st.lists(st.sampled_from(["a", "{", "}", "|", "\\", "b.", "\n"]), min_size=8), st.data())
def test_what_is_written_is_read_back_less_the_mentions_that_cross(words, data):
    document = tokenise("d", " ".join([*words, "the", "end"]))
    places = st.tuples(st.integers(0, len(document) - 1), st.integers(1, 4))
    spans = {Span(at, min(at + n, len(document))) for at, n in data.draw(st.lists(places))}
    document, notes = document.labelled((sorted(spans)[::2], sorted(spans)[1::2])), Notes()
    text, entities = marked.unmarked(marked.render([document], notes))
    assert text == document.text
    written = [set(map(document.characters, cluster)) for cluster in document.clusters]
    assert all(any({*entity} <= cluster for cluster in written) for entity in entities)
    assert (sum(map(len, entities)) == len(spans)) == (not notes.lines())


def test_several_documents_are_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(CorefloopError, match="holds one document"):
        write_documents([tokenise(name, "Hello.") for name in "ab"], tmp_path / "a.marked.txt")
    assert list(tmp_path.iterdir()) == []
