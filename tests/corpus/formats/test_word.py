"""Word's less usual parts give the text that Word shows."""

import io
import zipfile

import docx
import pytest

from corefloop.corpus.formats import limits
from corpus.formats.format_samples import saved, word_file


def word(body, main="word/document.xml", styles="", parts=(), **embedded):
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
        for kind, content in dict(parts).items():
            archive.writestr(f"{folder}/{kind}.xml", f"<w:{kind} {namespaces}>{content}</w:{kind}>")
            chunks.append((kind, kind, f"{kind}.xml"))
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


def paragraph(*content, properties=""):
    runs = (piece if piece.startswith("<") else run(piece) for piece in content)
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def item(depth, used=1, more=""):
    numbered = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{used}"/></w:numPr>'
    return paragraph("x", properties=numbered + more)


def level(depth, kind, text, more=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/>{more}'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
    )


def numbers(read, body, *levels, styles=""):
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    numbering = (
        f'<w:abstractNum w:abstractNumId="7">{"".join(levels)}</w:abstractNum>'
        '<w:abstractNum w:abstractNumId="8"><w:numStyleLink w:val="Clauses"/></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="7"/></w:num>'
        f'<w:num w:numId="3"><w:abstractNumId w:val="7"/>{restart}</w:num>'
        '<w:num w:numId="4"><w:abstractNumId w:val="8"/></w:num>'
    )
    content = word("".join(body), styles=styles, parts={"numbering": numbering})
    return [text[:-1].strip() for text in read("a.docx", content).documents[0].text.split("\n\n")]


DELETED = "<w:rPr><w:del/></w:rPr>"
LEVELS = (
    level(0, "upperRoman", "Article %1"),
    level(1, "decimalZero", "%1.%2", "<w:isLgl/>"),
    level(2, "lowerLetter", "(%3)"),
    level(3, "bullet", "\uf0b7"),
)


def test_clauses_have_their_automatic_numbers(read):
    found = numbers(read, map(item, [0, 1, 2, 2, 3, 1, 2, 0, 1]), *LEVELS)
    assert found == ["Article I", "1.01", "(a)", "(b)", "", "1.02", "(a)", "Article II", "2.01"]


def test_lists_of_one_definition_count_on_unless_they_restart(read):
    body = [item(0, used) for used in (1, 2, 0, 3, 3, 4)]
    styles = (
        '<w:style w:styleId="Clauses">'
        '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    )
    found = numbers(read, body, level(0, "decimal", "%1."), styles=styles)
    assert found == ["1.", "2.", "", "1.", "2.", "3."]


def test_deleted_and_hidden_clauses_are_not_counted(read):
    gone = [
        item(0, more=mark).replace(run("x"), "") for mark in (DELETED, "<w:rPr><w:vanish/></w:rPr>")
    ]
    found = numbers(read, [item(0), *gone, item(0)], level(0, "ordinalText", "%1:"))
    assert found == ["First:", "Second:"]


def test_a_heading_that_runs_into_its_text_keeps_its_number(read):
    body = [item(0, more="<w:rPr><w:vanish/><w:specVanish/></w:rPr>"), paragraph(". x"), item(0)]
    assert numbers(read, body, level(0, "decimal", "%1.")) == ["1. x.", "2."]


def test_numbers_may_come_from_a_style(read):
    document = docx.Document()
    for text, style in ("Rent", "List Number"), ("Keys", "List Bullet"), ("Term", "List Number"):
        document.add_paragraph(text, style)
    assert read("a.docx", saved(document)).documents[0].text == "1. Rent\n\nKeys\n\n2. Term"


def test_a_note_follows_the_paragraph_that_refers_to_it(read):
    def note(kind, key, text):
        return f'<w:{kind} w:id="{key}">{paragraph(f"<w:r><w:{kind}Ref/></w:r>", text)}</w:{kind}>'

    def reference(kind, key):
        return f'<w:r><w:{kind}Reference w:id="{key}"/></w:r>'

    body = paragraph("Zoë", reference("footnote", 5), " paid.", reference("endnote", 5))
    body += paragraph("Bo left.", f"<w:del>{reference('footnote', 6)}</w:del>")
    parts = {
        "footnotes": note("footnote", 6, "Gone.") + note("footnote", 5, " The tenant."),
        "endnotes": note("endnote", 5, " In May."),
    }
    text = read("a.docx", word(body, parts=parts)).documents[0].text
    assert text == "Zoë paid.\n\n[1] The tenant.\n\n[i] In May.\n\nBo left."


def field(code, *result, data=""):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar></w:r>'
        for kind, inner in (
            ("begin", f"<w:ffData>{data}</w:ffData>"),
            ("separate", ""),
            ("end", ""),
        )
    )
    return f"{begin}<w:r><w:instrText>IF</w:instrText></w:r>{code}{separate}{''.join(result)}{end}"


def alternatives(choice, fallback):
    branches = f"<w:Choice>{choice}</w:Choice><w:Fallback>{fallback}</w:Fallback>"
    return f"<w:r><w:AlternateContent>{branches}</w:AlternateContent></w:r>"


BOX = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
CELL = f"<w:tc>{paragraph('a', properties=DELETED)}</w:tc>"
LIST = (
    '<w:ddList><w:result w:val="1"/><w:listEntry w:val="Mr"/><w:listEntry w:val="Ms"/></w:ddList>'
)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (paragraph("Mara ", properties=DELETED) * 2 + paragraph("Quill"), "Mara Mara Quill"),
        (paragraph("a", properties="<w:rPr><w:moveFrom/></w:rPr>") + paragraph("b"), "ab"),
        (f"<w:tbl><w:tr>{CELL * 2}</w:tr></w:tbl>{paragraph('b')}", "a\n\na\n\nb"),
        (f"<w:tr><w:trPr><w:del/></w:trPr>{CELL}</w:tr>{paragraph('b')}", "b"),
        (paragraph("5 ", '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "g"), "5 µg"),
        (paragraph(run("\uf0b3 5 m", '<w:rFonts w:ascii="Symbol"/>'), "m"), "≥ 5 µm"),
        (paragraph('<w:r><w:sym w:font="Wingdings" w:char="00FE"/></w:r>'), "☑"),
        (paragraph('<w:r><w:sym w:font="Arial" w:char="00A7"/></w:r>'), "§"),
        (paragraph(run("☐ a", '<w:rFonts w:ascii="Segoe UI Symbol"/>')), "☐ a"),
        (paragraph(field(field("", run("F")), run("Ms "), field("", run("Quill")))), "Ms Quill"),
        (paragraph(field("", data=LIST), field("", data="<w:checkBox/>")), "Ms☐"),
        (
            paragraph(
                f"<w:r><w:ruby><w:rt>{run('やま')}</w:rt><w:rubyBase>{run('山')}</w:rubyBase></w:ruby></w:r>"
            ),
            "山",
        ),
        (paragraph("a", alternatives(BOX, BOX)), "a\n\nBoxed"),
        (paragraph("a", alternatives("<w:drawing/>", BOX)), "a\n\nBoxed"),
        (paragraph("a", alternatives("<w:symEx/>", "<w:t>😊</w:t>")), "a😊"),
    ],
    ids=lambda value: "" if "<" in value else ascii(value),
)
def test_the_text_is_what_word_shows(read, body, text):
    reading = read("a.docx", word(body))
    assert (reading.documents[0].text, reading.notes) == (text, ())


def test_an_unknown_sign_is_shown_and_counted(read):
    reading = read("a.docx", word(paragraph('<w:r><w:sym w:font="Webdings" w:char="F021"/></w:r>')))
    assert reading.documents[0].text == "\ufffd"
    assert reading.notes[0].startswith("Signs of a symbol font")


def test_a_field_that_would_hide_the_rest_is_refused(refusal):
    body = paragraph('<w:r><w:fldChar w:fldCharType="begin"/></w:r>') + paragraph("Rent")
    assert "a field never ends" in refusal("a.docx", word(body))
