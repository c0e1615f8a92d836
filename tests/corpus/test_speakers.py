"""Who speaks each "I", and to whom each "you" is said."""

from dataclasses import replace

import pytest

from corefloop.corpus.document import Document, Span
from corefloop.corpus.excerpts import Excerpt
from corefloop.corpus.speakers.turns import turns
from corefloop.corpus.tokenising import tokenise
from corefloop.model.evidence.participants import Participants


def heard(text):
    """The speaker of each "I" and the addressee of each "you"."""
    document = tokenise("a", text) if isinstance(text, str) else text
    return [
        turn.speaker if word == "I" else turn.addressee
        for turn in turns(document)
        for word in document.tokens[slice(*turn.tokens)]
        if word in ("I", "you")
    ]


@pytest.mark.parametrize(
    "label",
    [
        "{}: ",
        "[00:01:07] {}: ",
        "10:41 AM {}: ",
        "{} (10:41): ",
        "{} (Orvex): ",
        "**{}:** ",
        "[14/03, 18:02] {}: ",
        "{}   0:03\n",
        "{}\n9:14 AM\n",
        " 12   {}:  ",
    ],
)
@pytest.mark.parametrize(
    "names", [("Ewa Sikora", "Li Wei"), ("MR. ÅBERG", "THE COURT"), ("Speaker 1", "Speaker 2")]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n\r\n"])
def test_labels_name_the_speakers(label, names, line_end):
    said = zip([*names, names[0]], ["I sent it", "Did you? I lost it.", "I see."], strict=True)
    text = line_end.join(label.format(name) + words for name, words in said)
    assert heard(text) == [names[0], names[0], names[1], names[0]]


@pytest.mark.parametrize("mark", ["{}. ", "{}: ", "{}    ", " 7  {}.  "])
def test_questions_are_the_examiners_and_answers_the_witnesss(mark):
    question, answer = mark.format("Q"), mark.format("A")
    text = (
        f"EXAMINATION BY MS. DIOP:\n{question}Were you there?\nMR. VIK: I object.\n"
        f"{answer}I was, as you know.\nBY MR. VIK:\n{question}I thank you.\nTHE WITNESS: I see."
    )
    witness = "THE WITNESS"
    assert heard(text) == [witness, "MR. VIK", witness, "MS. DIOP", "MR. VIK", witness, witness]


def test_a_thread_changes_writer_at_each_header_and_each_depth_of_quoting():
    text = (
        "I agree with you.\n\nOn Tue, 4 Feb 2025 at 10:02, Ewa Sikora <e@a.example> wrote:\n"
        "> I need you here.\n>\n> -----Original Message-----\n> From: Wei, Li\n"
        "> Sent: Monday\n> To: Ewa Sikora; Bo Ek\n>\n> I told you.\n\nSo I will come."
    )
    assert heard(text) == [
        *("the writer", "Ewa Sikora"),
        *("Ewa Sikora", "the writer"),
        *("Wei, Li", "Ewa Sikora"),
        "the writer",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Licensor: Orvex Ltd\nLicensee: Tallis Inc.\nThe Licensee shall pay.",
        "WHEREAS: we own it.\nIT IS AGREED: you may use it.\nName: Bo Ek\nTitle: Director",
        "A. We sell presses.\nB. You buy them.",
        "From: the first of May, I pay.",
    ],
)
def test_other_labels_are_no_speakers(text):
    assert turns(tokenise("a", text)) == []


def test_given_speakers_come_before_labels_and_need_no_text():
    document = tokenise("a", "Ewa: I saw you.\nLi: I did.")
    assert heard(Document("a", document.sentences)) == ["Ewa", "Li", "Li"]
    assert heard(replace(document, speakers=("Bo",) * 6 + ("Ida",) * 5)) == ["Bo", "Ida", "Ida"]


def test_the_forms_of_a_name_are_one_participant_even_in_an_excerpt():
    whole = tokenise(
        "a", 'From: Wei, Li\nTo: ewa.sikora@a.example\n\nHello. Ewa, I beg you. Bo said "I won". Li'
    )
    excerpt = Excerpt.of(whole, whole.sentence_spans[2:])
    people = Participants(excerpt)
    found = [
        (word, people.part(Span(at, at + 1)).participant)
        for at, word in enumerate(excerpt.tokens)
        if word in ("Ewa", "I", "you", "Bo", "Li")
    ]
    ewa, li = found[0][1], found[1][1]
    assert len({ewa, li, 0}) == 3
    assert found == [("Ewa", ewa), ("I", li), ("you", ewa), ("Bo", 0), ("I", 0), ("Li", li)]


@pytest.mark.parametrize("oath", [", being sworn, said:", ",\nhaving been first duly sworn, said:"])
def test_the_witness_is_the_one_who_was_sworn(oath):
    text = f"EWA SIKORA{oath}\nQ. Did you go?\nA. I did.\nTHE WITNESS: I ran."
    assert heard(text) == ["EWA SIKORA"] * 3
