"""Web pages, Markdown with HTML, Word's less usual parts, and printed pages."""

import io
import zipfile

import pytest

from corefloop.corpus.formats import limits, read_documents
from corefloop.corpus.formats.running_lines import without_running_lines
from corpus.formats.format_samples import word_file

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


def word(body, main="word/document.xml", styles="", **embedded):
    namespaces = 'xmlns:w="urn:w" xmlns:r="urn:r"'

    def links(*targets):
        items = (
            f'<Relationship Id="{i}" Type="t/{kind}" Target="{to}"/>' for i, kind, to in targets
        )
        return f"<Relationships>{''.join(items)}</Relationships>"

    folder, _, name = main.rpartition("/")
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", links(("r", "officeDocument", f"/{main}")))
        archive.writestr(main, f"<w:document {namespaces}><w:body>{body}</w:body></w:document>")
        archive.writestr(f"{folder}/looks.xml", f"<w:styles {namespaces}>{styles}</w:styles>")
        chunks = [(kind, "aFChunk", f"../chunk.{kind}") for kind in embedded]
        archive.writestr(
            f"{folder}/_rels/{name}.rels", links(("s", "styles", "looks.xml"), *chunks)
        )
        for kind, content in embedded.items():
            archive.writestr(f"chunk.{kind}", content)
    return file.getvalue()


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def test_words_main_part_may_have_any_name(read):
    body = f"<w:p>{run('Rent')}<w:r><w:ptab/></w:r>{run('due')}</w:p>"
    assert read("a.docx", word(body, "content/main.xml")).documents[0].text == "Rent\tdue"


def test_hidden_text_in_word_is_counted_and_left_out(read):
    styles = (
        '<w:style w:styleId="Note"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Child"><w:basedOn w:val="Note"/></w:style>'
    )
    shown, styled = '<w:vanish w:val="0"/>', '<w:rStyle w:val="Child"/>'
    body = (
        f"<w:p><w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr>{run('She')}{run('x', '<w:vanish/>')}"
        f"{run('y', styled)}</w:p>"
        f'<w:p><w:pPr><w:pStyle w:val="Note"/></w:pPr>{run("z")}{run("left.", shown)}</w:p>'
    )
    reading = read("a.docx", word(body, styles=styles))
    assert reading.documents[0].text == "She\n\nleft."
    assert reading.notes[0].startswith("Pieces of hidden text, left out: 3")


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("html", "<p>Zoë <i>pays</i>.</p>"),
        ("txt", "Zoë pays."),
        ("docx", word_file("Zoë pays.")),
        (
            "mht",
            "MIME-Version: 1.0\nContent-Type: text/html; charset=utf-8\n"
            "Content-Transfer-Encoding: quoted-printable\n\n<p>Zo=C3=AB pays.",
        ),
    ],
    ids=lambda value: value if len(value) < 5 else "",
)
def test_a_file_embedded_in_word_is_read_in_its_place(read, kind, content):
    body = f'<w:p>{run("One.")}</w:p><w:altChunk r:id="{kind}"/><w:p>{run("Two.")}</w:p>'
    text = read("a.docx", word(body, **{kind: content})).documents[0].text
    assert text == "One.\n\nZoë pays.\n\nTwo."


def test_embedded_rtf_and_endless_paragraphs_are_refused(refusal):
    assert "embedded RTF" in refusal("a.docx", word('<w:altChunk r:id="rtf"/>', rtf="{\\rtf1 a}"))
    assert "tags, and the limit is" in refusal("a.docx", word("<w:p/>" * limits.TAGS))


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
