"""Web pages, Markdown with HTML, and the running lines of printed pages."""

import pytest

from corefloop.corpus.formats import read_documents
from corefloop.corpus.formats.running_lines import without_running_lines

PAGE = """<!DOCTYPE html><html><head><title>Saved</title><style>p {color: red}</style>
<script>let a = "<p>no</p>";</script></head><body><h1>Lease</h1>
<p>The <b>Ten</b>ant
   pays &pound;5 &amp; more.<br>She signs.<!-- a comment -->
<p hidden>Draft<p>It ends<span style="display: none">secret</span>.
<table><tr><td>Rent<td>5<tr><td>Term<td>1</table><pre>a  b
c</pre>"""
SHOWN = (
    "Lease\n\nThe Tenant pays £5 & more.\nShe signs.\n\nIt ends.\n\nRent\t5\n\nTerm\t1\n\na  b\nc"
)


@pytest.mark.parametrize("name", ["a.html", "a.HTM", "a.txt"])
def test_a_web_page_is_the_text_that_it_shows(read, name):
    reading = read(name, PAGE)
    assert reading.documents[0].text == SHOWN
    assert reading.notes[0].startswith("Hidden parts of web pages, left out: 2")


@pytest.mark.parametrize(
    ("declared", "text", "encoding"),
    [
        ("windows-1251", "Она ушла.", "cp1251"),
        ("windows-1251", "Она ушла.", "utf-8"),  # Saved again by an editor.
        ("ISO-8859-1", "“She” left.", "cp1252"),
        ("gb2312", "她走了。", "gb2312"),
        ("Shift_JIS", "彼女は去った。", "shift_jis"),
    ],
)
def test_a_pages_own_encoding_is_used(read, declared, text, encoding):
    content = f'<meta charset="{declared}"><p>{text}'.encode(encoding)
    assert read("a.html", content).documents[0].text == text


def test_a_declared_encoding_that_no_browser_knows_is_passed_over(read):
    assert read("a.html", '<meta charset="rot13"><p>Zoë').documents[0].text == "Zoë"


def test_tags_that_are_never_closed_lose_no_text(read):
    text = read("a.html", "<font>word " * 5000 + "end").documents[0].text
    assert text == "word " * 5000 + "end"


def test_the_parts_of_a_saved_page_are_no_documents(save, tmp_path):
    save("lease.html", PAGE)
    save("lease_files/advert.html", "<p>Buy")
    assert [document.id for document in read_documents([tmp_path]).documents] == ["lease"]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("> [!NOTE]\n> She left.", "She left."),
        ("A <b>bold</b> one<br>ends<!-- x --> <img src='a'>.", "A bold one\nends ."),
        (
            '<div align="center">\n<h1>Lease</h1> for <Tenant>\n</div>\n\nIt *runs*.',
            "Lease\n\nfor <Tenant>\n\nIt runs.",
        ),
        ("<Address>\nis *here*, <date> `<b>`", "<Address>\nis here, <date> <b>"),
        ("<!-- draft -->\n\n<script>x()</script>\n\nShe left.", "She left."),
    ],
)
def test_markdown_loses_its_html_and_keeps_placeholders(read, content, text):
    assert read("a.md", content).documents[0].text == text


BODIES = [
    "The Tenant shall pay\nthe rent that",
    "she owes within\n30",
    "days of the end of\nthe month.",
]


@pytest.mark.parametrize(
    "layout",
    [
        "{body}",
        "{body}\n{n}",
        "Lease of 4 May\n{body}\n- {n} -\nConfidential",
        "{n}\nLease\n{body}",
        "{body}\nPage {n} of 3",
        "Pagina {n} van 3\n{body}",
        "{body}\nLease agreement | {n}",
    ],
)
def test_running_lines_go_and_the_text_stays(layout):
    pages = [layout.format(body=body, n=n) for n, body in enumerate(BODIES, 1)]
    assert without_running_lines(pages) == (BODIES, 3 * layout.count("\n"))


def test_headings_and_a_title_are_no_running_lines():
    articles = [f"Article {n}\n{body}" for n, body in enumerate(BODIES, 1)]
    assert without_running_lines(articles) == (articles, 0)
    pages = ["Lease\nLease\nShe pays", "Lease\nthe rent."]
    assert without_running_lines(pages)[0] == ["Lease\nShe pays", "the rent."]


def test_real_contracts_run_on_across_their_pages(test_data):
    documents = read_documents([test_data / "corpora" / "cuad" / "pdf"]).documents
    text = " ".join(" ".join(document.text.split()) for document in documents)
    assert "Source:" not in text
    assert " of 12" not in text
    assert "discussions or negotiations occurring with such agency" in text
