"""However a file was saved or named, it gives the clean file's result."""

import pytest

from corefloop.common.errors import CorefloopError
from corefloop.corpus.formats import limits, read_documents, read_text
from corpus.formats.format_samples import CLUSTERS, CONLL, LABELLED, RAW, TEXT, TOKENS

FORMS = {
    "clean": lambda text: text.encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "trailing spaces": lambda text: text.replace("\n", " \n").encode(),
    "spaces around tabs": lambda text: text.replace("\t", " \t ").encode(),
    "trailing tabs": lambda text: text.replace("\n", "\t\t\n").encode(),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", LABELLED | RAW)
def test_every_format_reads_alike_in_every_form(read, save, name, form):
    save("brat.txt", TEXT)
    (document,) = read(name, FORMS[form]((LABELLED | RAW)[name])).documents
    assert document.sentences == (TOKENS[:5], TOKENS[5:])
    assert document.clusters == (CLUSTERS if name in LABELLED else None)


@pytest.mark.parametrize("ending", [".txt", ".dat", "", ".CONLL", ".tsv", ".jsonl"])
@pytest.mark.parametrize("name", [name for name in LABELLED if name != "brat.ann"])
def test_content_decides_the_format(read, name, ending):
    assert read(f"export{ending}", LABELLED[name]).documents[0].clusters == CLUSTERS


@pytest.mark.parametrize(
    "text",
    [
        "[Laughter] She left.",
        "{Name} agrees to pay.",
        "Text, she said, is cheap.\nHe agreed.",
        "Clause one (1)\nClause two (2)\n",
        "# Begin document review\nShe read it.",
        "Signed -\nDated -\n",
    ],
)
def test_prose_that_resembles_a_format_is_prose(read, text):
    (document,) = read("note.txt", text).documents
    assert (document.text, document.clusters) == (text, None)


def test_files_joined_with_their_byte_order_marks_are_read(read):
    parts = CONLL, CONLL.replace("(rent)", "(again)")
    documents = read("all.conll", b"".join(part.encode("utf-8-sig") for part in parts)).documents
    assert [document.id for document in documents] == ["rent", "again"]


def test_one_bad_byte_in_utf_8_is_refused_and_not_garbled(refusal):
    assert "line 2: The file is damaged" in refusal("a.txt", "Zoë\npaid ".encode() + b"\xa35")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"\x89PNG\r\n\x1a\n\x00\x00", "not a text"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1", "old or password-protected"),
        ("a.txt", "She\nleft.\0", "line 2: It has a NUL"),
        ("a.txt", "Привет".encode("cp1251"), "Save it again as UTF-8"),
        ("a.md", "> " * 200 + "She left.", "nest too deeply"),
        ("a.gz", b"\x1f\x8b\x08", "gzip"),
        ("a.txt", "<!DOCTYPE html><p>She left.", "HTML"),
        ("a.pdf", "Not found", "not a real .pdf"),
        ("a.jsonl", "", "empty"),
        ("a.conll", "She left the house.", "not coreference notation"),
        ("a.conllu", "She left the house.", "needs 10"),
    ],
)
def test_what_is_not_read_is_named(refusal, name, content, cause):
    assert cause in refusal(name, content)


def test_a_file_over_the_limit_is_refused(save):
    path = save("huge.txt", "")
    with path.open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(CorefloopError, match="the limit is 300,000,000"):
        read_documents([path])


def test_a_text_over_the_limit_is_refused(refusal):
    assert "the limit is 5,000,000" in refusal("long.txt", "a " * limits.TEXT_CHARACTERS)


@pytest.mark.parametrize("form", ["byte-order mark", "UTF-16", "Windows-1252", "CRLF"])
def test_settings_files_are_decoded_alike(save, form):
    assert read_text(save("settings.yaml", FORMS[form]("name: Zoë\n"))) == "name: Zoë\n"
