"""A PDF gives its text in reading order, whatever the order in which it was drawn."""

import io
import re
import textwrap
from pathlib import Path

import matplotlib
import pypdfium2
import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from corpus.formats.format_samples import drawn

STORY = (
    "Plaintiff Mara Quill brings this action against Orvex Homes Ltd for breach of contract. In "
    "May 2021 Mara Quill paid a deposit of 900 dollars, and she asked Orvex Homes Ltd to return "
    "it. The company refused, and it has kept the deposit ever since. She seeks damages and "
    "interest. Tobias Wrenn guarantees the rent. He may end the guarantee by giving three months "
    "of notice in writing to the landlord, who must then find another guarantor."
)


@pytest.fixture
def text_of(read):
    return lambda content: " ".join(read("a.pdf", content).documents[0].text.split())


def strings(*placed):
    return lambda canvas: [canvas.drawString(*one) for one in placed]


def block(text, left, width, top=700, leading=14):
    return [(left, top - leading * n, line) for n, line in enumerate(textwrap.wrap(text, width))]


def lease(canvas):
    strings(
        (72, 700, "This lease is between ____________________, the Landlord, and"),
        (190, 684, "(the Tenant), for"),
        (72, 668, "Pets are allowed:"),
        (72, 600, "Signed in May."),
    )(canvas)
    form, box = canvas.acroForm, {"height": 14, "fontSize": 10, "borderWidth": 0}
    form.textfield(name="b", value="Zoë Quill", x=72, y=681, width=110, **box)
    form.textfield(name="a", value="Orvex Ltd", x=182, y=697, width=118, **box)
    form.textfield(name="c", value="", x=400, y=668, **box)
    form.textfield(name="d", value="secret", x=300, y=668, annotationFlags="hidden", **box)
    form.textfield(name="e", value="One cat.", x=72, y=640, **box)
    form.choice(name="f", value="y", options=[("a year", "y"), ("a day", "d")], x=280, y=681, **box)
    form.checkbox(name="g", checked=True, x=170, y=666, size=11)


def test_a_forms_values_stand_in_their_places(text_of):
    assert text_of(drawn(lease)) == (
        "This lease is between Orvex Ltd, the Landlord, and Zoë Quill (the Tenant), for a year "
        "Pets are allowed: ☒ One cat. Signed in May."
    )


def test_so_they_do_when_the_form_is_flattened(text_of):
    with pypdfium2.PdfDocument(drawn(lease)) as file:
        file.init_forms()
        file[0].flatten()
        file.save(flat := io.BytesIO())
    assert "between Orvex Ltd, the Landlord, and Zoë Quill (the Tenant)" in text_of(flat.getvalue())


def test_a_value_that_is_both_printed_and_filled_in_comes_once(text_of):
    def draw(canvas):
        strings((72, 700, "Tenant:"), (152, 700, "Mara Quill"))(canvas)
        canvas.acroForm.textfield(name="a", value="Mara Quill", x=150, y=696, height=16)

    assert text_of(drawn(draw)) == "Tenant: Mara Quill"


def test_values_that_were_printed_over_a_form_follow_their_labels(text_of):
    labels = (72, 700, "Tenant:"), (72, 684, "Landlord:"), (72, 600, "Signed in May.")
    page = strings(*labels, (150, 700, "Mara Quill"), (150, 684, "Orvex Ltd"))
    assert text_of(drawn(page)) == "Tenant: Mara Quill Landlord: Orvex Ltd Signed in May."


def test_the_cells_of_a_table_are_read_one_by_one(text_of):
    cells = [*block(STORY[:80], 72, 24), (230, 700, "900"), *block(STORY[80:110], 300, 24)]
    assert text_of(drawn(strings(*cells))) == " ".join(text for *_, text in cells)


@pytest.mark.parametrize("order", ["by line", "numbers first", "numbers last"])
@pytest.mark.parametrize(
    ("left", "step", "count"), [(40, 1, 9), (40, 1, 28), (560, 1, 9), (40, 5, 20)]
)
def test_line_numbers_are_left_out(read, order, left, step, count):
    story = STORY if step == 1 else f"{STORY} {STORY}"
    lines = block(story, 90, 55, leading=24)
    numbers = [(left, 724 - 24 * n, str(n)) for n in range(step, count + 1, step)]
    placed = lines + numbers if order == "numbers last" else numbers + lines
    if order == "by line":
        placed.sort(key=lambda one: (-one[1], one[0]))
    reading = read("a.pdf", drawn(strings(*placed)))
    assert reading.documents[0].text == "\n".join(line for *_, line in lines)
    assert reading.notes[0].startswith(f"Line numbers, left out: {len(numbers)} ")


def test_a_transcript_has_its_numbers_in_its_lines(text_of):
    def page(*lines):
        def draw(canvas):
            canvas.setFont("Courier", 12)
            for n, line in enumerate(lines, start=1):
                canvas.drawString(60, 724 - 24 * n, f"{n:2}   {line}")

        return draw

    first = ["Q. Did you meet Mara", "Quill at the flat on", "that day?", "A. Yes."]
    second = ["Q. When?", "A. At", "9", "Q. Where?"]
    assert text_of(drawn(page(*first), page(*second))) == " ".join(first + second)


@pytest.mark.parametrize(
    "rows",
    [
        [
            ("1", "Rent for the flat in May", "900"),
            ("2", "Rent for the flat in June", "900"),
            ("3", "Keys", "20"),
        ],
        [
            ("1", "The Tenant shall pay the rent.", ""),
            ("2", "She shall keep no pets.", ""),
            ("3", "She may leave.", ""),
        ],
        [
            ("", "For Orvex Homes Ltd", "For Mara Quill Ltd"),
            ("", "Name: Ann Roe", "Name: Bob Lund"),
            ("", "Title: Head of Sales", "Title: Head of Law"),
        ],
        [
            ("", "The Leased Flat", "means the flat on the first floor"),
            ("", "The Agreed Rent", "means the sum in Schedule A"),
        ],
    ],
    ids=["invoice", "clauses", "signatures", "definitions"],
)
def test_lists_and_tables_keep_their_numbers_and_their_rows(text_of, rows):
    placed = [
        (left, 700 - 16 * n, cell)
        for n, row in enumerate(rows)
        for left, cell in zip((72, 100, 330), row, strict=True)
    ]
    assert text_of(drawn(strings(*placed))) == " ".join(filter(None, sum(rows, ())))


@pytest.mark.parametrize("order", ["by line", "by column"])
@pytest.mark.parametrize(("count", "drop"), [(2, 0), (2, 5), (3, 0)])
def test_columns_are_read_one_after_another(text_of, order, count, drop):
    lines = textwrap.wrap(STORY, 84 // count)
    height = -(-len(lines) // count)
    placed = [
        (50 + 510 // count * (n // height), 700 - 14 * (n % height) - drop * (n // height), line)
        for n, line in enumerate(lines)
    ]
    if order == "by line":
        placed.sort(key=lambda one: (-one[1], one[0]))
    title = "The case of the deposit that was never returned, as the court heard it in the spring"
    page = strings((50, 716, title), *placed, (50, 60, "Law Reports"))
    assert text_of(drawn(page)) == f"{title} {STORY} Law Reports"


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_page_may_lie_on_its_side(text_of, angle):
    def draw(canvas):
        canvas.setPageSize((800, 800))
        canvas.setPageRotation(angle)
        canvas.translate(400, 400)
        canvas.rotate(angle)
        for left, top, line in block(STORY, -200, 55, top=200):
            canvas.drawString(left - 40, top, str((214 - top) // 14))
            canvas.drawString(left, top, line)

    assert text_of(drawn(draw)) == STORY


def test_a_column_may_have_a_sentence_to_a_line(text_of):
    left = block("Kestrel Ltd sells the barn to Odile Marr for cash. She pays.", 60, 36)
    right = block("Ansel Drury pays the fee. He may leave in May.", 330, 25)
    page = strings(left[0], right[0], left[1], right[1])
    assert text_of(drawn(page)) == " ".join(text for *_, text in left + right)


def test_spaces_that_fall_in_line_are_no_gutter(text_of):
    lines = [
        "she paid the rent  and then she left",
        "to see her mother  who lives in the",
        "north of the town  by the old river",
    ]

    def draw(canvas):
        canvas.setFont("Courier", 12)
        strings(*((72, 700 - 14 * n, line) for n, line in enumerate(lines)))(canvas)

    assert text_of(drawn(draw)).split() == " ".join(lines).split()


def without_maps(content):
    return re.sub(rb"/ToUnicode", b"/NoUnicode", content)


def in_a_subset(text, plain=""):
    """ReportLab numbers ASCII as ASCII does, and other letters from 1."""
    path = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    pdfmetrics.registerFont(TTFont("DejaVu", path))

    def draw(canvas):
        strings(*block(plain, 72, 80))(canvas)
        canvas.setFont("DejaVu", 11)
        canvas.drawString(72, 500, text)

    return drawn(draw)


RUSSIAN = "Она заплатила за квартиру."


def test_a_font_without_a_unicode_map_is_refused(refusal, text_of):
    assert text_of(in_a_subset(RUSSIAN)) == RUSSIAN
    assert "no Unicode map" in refusal("a.pdf", without_maps(in_a_subset(RUSSIAN)))


@pytest.mark.parametrize(
    "code",
    [lambda letter: ord(letter) + 3, lambda letter: 33 + list(dict.fromkeys(STORY)).index(letter)],
    ids=["shifted", "numbered as they come"],
)
def test_so_is_one_whose_codes_are_other_signs_of_ascii(refusal, code):
    coded = "".join(chr(code(letter)) for letter in STORY[:60])
    assert "no Unicode map" in refusal("a.pdf", without_maps(in_a_subset(coded)))


def test_a_page_of_sums_is_no_gibberish(text_of):
    sums = "$1,200.50 (15%) +3.5% #4711 ========== $99,000* " * 3
    assert text_of(drawn(strings(*block(sums, 72, 50)))) == sums.strip()


def test_a_few_characters_in_such_a_font_are_counted(read):
    reading = read("a.pdf", without_maps(in_a_subset("Она", STORY)))
    assert reading.documents[0].text.endswith("guarantor.\n\ufffd\ufffd\ufffd")
    assert "font does not name" in reading.notes[0]


def test_a_font_that_is_numbered_as_ascii_needs_no_map(text_of):
    assert text_of(without_maps(in_a_subset("She paid the rent."))) == "She paid the rent."


def test_hyphens_raised_marks_and_signs_are_kept(read):
    def draw(canvas):
        strings((72, 700, "Her sub-"), (72, 686, "tenant took 5 µg (≥ 4)."))(canvas)
        text = canvas.beginText(72, 672)
        for rise, piece in (0, "On the 3"), (4, "rd"), (0, " of May."):
            text.setRise(rise)
            text.textOut(piece)
        canvas.drawText(text)

    text = read("a.pdf", drawn(draw)).documents[0].text
    assert text == "Her sub-\ntenant took 5 µg (≥ 4).\nOn the 3rd of May."
