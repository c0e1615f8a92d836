import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from corefloop.corpus.formats import limits
from corpus.formats.format_samples import TEXT, TOKENS, lines, pdf_file, saved, word_file


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("text", ["", " ", "Hello", "😊 Rene\u0301e  left.\n\nShe’s gone."])
def test_text_is_kept_with_exact_offsets(read, text):
    (document,) = read("note.txt", text).documents
    assert (document.id, document.text, document.clusters) == ("note", text, None)
    assert tuple(text[start:end] for start, end in document.offsets) == document.tokens


def test_markdown_keeps_deeply_numbered_clauses(read):
    content = "".join(f"{'   ' * depth}1. Clause\n" for depth in range(15))
    assert read("a.md", content).documents[0].tokens == ("Clause",) * 15


def test_markdown_gives_its_prose(read):
    content = "---\ntitle: x\n---\n# Lease\n\n- <Tenant> pays `rent`\n  &amp; **more**\n"
    assert read("a.md", content).documents[0].text == "Lease\n\n<Tenant> pays rent\n& more"


@pytest.mark.parametrize(
    "content",
    [
        'id,text\na,"Yes, ""she"" did"\nb,"Two\nlines"\n',
        'sep=;\nID;Text\na;Yes, "she" did\nb;"Two\nlines"\n',
        'Transcript,,\n,,\nDoc ID, Body,\na,"Yes, ""she"" did",\n,,\nb,"Two\nlines",\nTotal,,\n',
        'text\tid\nYes, "she" did\ta\ntext\tid\n"Two\nlines"\tb',
    ],
    ids=["plain", "semicolons", "title and footer", "tabs"],
)
def test_tables_as_spreadsheets_save_them(read, content):
    documents = read("a.csv", content).documents
    assert [(d.id, d.text) for d in documents] == [("a", 'Yes, "she" did'), ("b", "Two\nlines")]


def test_a_table_of_one_column_keeps_its_commas(read):
    documents = read("a.csv", 'text\nYes, she did\n"No, he did"\n').documents
    assert [(d.id, d.text) for d in documents] == [("a-1", "Yes, she did"), ("a-2", "No, he did")]


def test_tab_separated_text_may_open_with_a_quotation(read):
    assert read("a.txt", 'id\ttext\na\t"Go," she said.\n').documents[0].text == '"Go," she said.'


def test_the_text_column_can_be_named(read, refusal):
    for name, content in ("a.csv", "n,story\n1,Hi\n"), ("a.jsonl", lines({"story": "Hi"})):
        assert "'story'" in refusal(name, content)
        assert read(name, content, text_column="Story").documents[0].text == "Hi"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("id,text\na,Hi\nb,Yes, she did\n", "line 3: This row has 3 cells"),
        ('id,text\na,Hi\nb,"Never closed\nc,Hi\n', "line 3: A quoted cell"),
        ("body,content\na,b\n", "could be in any of"),
    ],
)
def test_ambiguous_tables_are_refused(refusal, content, expected):
    assert expected in refusal("a.csv", content)


def test_word_gives_paragraphs_and_tables_with_changes_accepted(read):
    document = docx.Document()
    paragraph = document.add_paragraph("Rent is ")
    for change in (
        "<w:del {}><w:r><w:delText>low</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>due</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    document.add_table(1, 1).cell(0, 0).text = "Zoë\tpays"
    document.add_paragraph("Signed")
    document.sections[0].footer.paragraphs[0].text = "Page 1"
    reading = read("lease.DOCX", saved(document))
    assert reading.documents[0].text == "Rent is due\n\nZoë\tpays\n\nSigned"
    assert "footers and comments, left out: 1" in reading.notes[0]


def test_word_and_pdf_are_known_by_content(read):
    for content in word_file(TEXT), pdf_file(TEXT), pdf_file(TEXT, password=""):
        assert read("download", content).documents[0].tokens == TOKENS


def test_a_sentence_runs_over_pdf_pages_and_scanned_pages_are_counted(read):
    reading = read("a.pdf", pdf_file("Zoë paid", "", "her rent."))
    assert reading.documents[0].sentences == (TOKENS[:5],)
    assert "page 2" in reading.notes[0]


@pytest.mark.parametrize(
    ("name", "make", "expected"),
    [
        ("a.pdf", lambda: pdf_file(""), "probably a scan"),
        ("a.pdf", lambda: pdf_file(TEXT, password="x"), "needs a password"),
        ("a.pdf", lambda: pdf_file(TEXT)[:200], "cannot be read"),
        ("a.pdf", lambda: pdf_file(*[""] * (limits.PDF_PAGES + 1)), "2,001 pages"),
        ("a.docx", lambda: word_file(TEXT)[:2000], "damaged"),
        ("a.docx", lambda: zipped("word/document.xml", bytes(limits.UNZIPPED_BYTES + 1)), "unzip"),
        ("a.xlsx", lambda: zipped("xl/workbook.xml", ""), "Save the sheet as CSV"),
        ("a.zip", lambda: zipped("a.txt", TEXT), "Unpack it"),
    ],
)
def test_binary_files_that_cannot_be_read_say_why(refusal, name, make, expected):
    assert expected in refusal(name, make())
