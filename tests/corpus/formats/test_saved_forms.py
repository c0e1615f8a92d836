"""However a file was saved or named, it gives the clean file's result."""

import pytest

from corefloop.common.errors import CorefloopError
from corefloop.corpus.formats import Choices, limits, read_documents, read_text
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


@pytest.mark.parametrize(
    "text",
    ["CAFÉ\xa0NOIR pays £5.", "«\xa0ÉTÉ\xa0» dit-il.", "“café…” she said", "ÅÄÖÅÄÖ är", "José"],
)
def test_any_windows_1252_text_is_read(read, text):
    assert read("a.txt", text.encode("cp1252")).documents[0].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize(
    "cell", ["“Buyer” pays.", "See § 4.", "She paid £5.", "It costs €20.", "Zoë zag één café."]
)
def test_a_short_table_from_a_spreadsheet_is_read(read, cell, encoding):
    reading = read("a.csv", f"id,text\r\n1,{cell}\r\n".encode(encoding))
    assert reading.documents[0].text == cell
    assert len(reading.notes) == (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
def test_utf_16_and_32_may_begin_with_a_curly_quote(read, encoding):
    text = "“Buyer” means Zoë."
    assert read("a.txt", text.encode(encoding)).documents[0].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_end_of_a_long_file_counts(save, encoding):
    text = "She left. " * 50_000 + "Zoë’s"
    assert read_text(save("a.txt", text.encode(encoding))) == text


@pytest.mark.parametrize("text", ["\ufeffAnn", "Zoë", "She’s", "Łódź", "Она", "她走了", "😊"])
def test_utf_8_with_a_stray_byte_is_refused_with_its_line(refusal, text):
    for content in f"{text}\npaid ".encode() + b"\xa35", b"\n\xa35 " + text.encode():
        said = refusal("a.txt", content)
        assert "line 2: It is not a text in utf-8 (at the byte 0xa3)" in said
        assert "--encoding" in said


def test_the_note_on_windows_1252_shows_a_word_as_it_was_read(read):
    (note,) = read("a.txt", "Привет".encode("cp1251")).notes
    assert "--encoding" in note
    assert "'Ïðèâåò'" in note


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Она ушла.", "cp1251"), ("她走了。", "GB18030"), ("她走了。", "utf-16-le")],
)
def test_a_named_encoding_is_used(read, save, text, encoding):
    choices = Choices(encoding)
    reading = read("a.txt", text.encode(encoding), choices=choices)
    assert (reading.documents[0].text, reading.notes) == (text, ())
    annotations = f"T1\tP 0 1\t{text[0]}\n".encode(encoding)
    assert read("a.ann", annotations, choices=choices).documents[0].text == text


def test_a_wrong_or_unknown_encoding_is_refused(refusal):
    assert "not a text in utf-8" in refusal("a.txt", b"Zo\xeb paid", choices=Choices("utf-8"))
    assert "--encoding" in refusal("a.txt", "彼女は、去った。".encode("cp932"))
    for name in ("klingon", "rot13"):
        with pytest.raises(CorefloopError, match="There is no encoding"):
            Choices(name)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"\x89PNG\r\n\x1a\n\x00\x00", "not a text"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1", "old or password-protected"),
        ("a.txt", "She\nleft.\0", "line 2: It has a NUL"),
        ("a.md", "> " * 200 + "She left.", "nest too deeply"),
        ("a.gz", b"\x1f\x8b\x08", "gzip"),
        ("a.txt", "{\\rtf1 She left.}", "RTF"),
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
