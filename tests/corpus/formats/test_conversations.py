"""E-mail and subtitles give what was said, and by whom."""

import mailbox
from email.message import EmailMessage

import pytest

from corefloop.corpus.formats import read_documents
from corpus.formats.format_samples import MAIL, TEXT

BODY = (
    "Tobias,\n\nZoë Marchetti signed the lease on Monday at the flat in Harbour Street. She’ll "
    "pay.\nFrom May on."
)
HEADERS = 'From: "Beck, Noël" <nora@example.com>\nTo: tobias@example.com\nSubject: Zoë’s lease\n\n'


def message(body=BODY, **options):
    mail = EmailMessage()
    mail["Subject"], mail["X-Mailer"] = "Zoë’s lease", "Mail"
    mail["To"], mail["From"] = "tobias@example.com", '"Beck, Noël" <nora@example.com>'
    mail.set_content(body, **options)
    return mail


def shown(read, content, name="a.eml"):
    text = read(name, content).documents[0].text
    return text.replace("From: Beck, Noël <", 'From: "Beck, Noël" <')


@pytest.mark.parametrize("cte", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
def test_a_message_is_its_headers_and_its_decoded_text(read, cte, charset):
    content = bytes(message(cte=cte, charset=charset))
    assert shown(read, content) == shown(read, content.replace(b"\n", b"\r\n")) == HEADERS + BODY
    assert shown(read, content.replace(b"cp1252", b"iso-8859-1"), "saved") == HEADERS + BODY


@pytest.mark.parametrize(
    ("text", "charset"),
    [
        ("Она ушла.", "koi8-r"),
        ("彼女は去った。", "iso-2022-jp"),
        ("她走了。", "gb2312"),
        ("그녀는 떠났다.", "ks_c_5601-1987"),
        ("Zoë", "utf-16"),
    ],
)
def test_its_own_encoding_is_used(read, text, charset):
    mail = EmailMessage()
    mail.set_content(text.encode(charset), "text", "plain", params={"charset": charset})
    assert shown(read, bytes(mail)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_message_that_an_editor_saved_is_read(read, encoding):
    assert shown(read, f"\n{HEADERS}{BODY}".encode(encoding)) == HEADERS + BODY


def test_of_two_forms_one_is_read_and_attachments_are_counted(read):
    mail = message()
    mail.add_alternative("<p>The same again.", subtype="html")
    mail.add_attachment(b"%PDF-", "application", "pdf", filename="lease.pdf")
    mail.add_attachment("Notes", filename="notes.txt")
    mail.add_attachment(message("<p>I <b>agree</b>.", subtype="html"))
    reading = read("a.eml", bytes(mail))
    assert shown(read, bytes(mail)) == f"{HEADERS}{BODY}\n\n{HEADERS}I agree."
    assert reading.notes[0].startswith("Attachments of e-mails, left out: 2")


def test_a_soft_line_break_may_be_padded(read):
    content = bytes(message(cte="quoted-printable")).replace(b"=\n", b"= \n")
    assert b"= \n" in content.partition(b"\n\n")[2]
    assert shown(read, content) == HEADERS + BODY


def test_flowed_lines_are_joined(read):
    quoted = "On Monday Bo wrote:\n> Did she \n> pay?\n\nShe \ndid.\n-- \nAnn"
    content = f"Content-Type: text/plain; format=flowed\n\n{quoted}"
    assert shown(read, content) == "On Monday Bo wrote:\n> Did she pay?\n\nShe did.\n-- \nAnn"


@pytest.mark.parametrize("name", ["Inbox", "mail.mbox"])
def test_a_mailbox_has_a_document_for_each_message(tmp_path, name):
    box = mailbox.mbox(tmp_path / name)
    for mail in message(cte="8bit"), message("Yes."):
        box.add(mail)
    box.close()
    documents = read_documents([tmp_path]).documents
    stem = name.partition(".")[0]
    bodies = [(d.id, d.text.partition("\n\n")[2]) for d in documents]
    assert bodies == [(f"{stem}-1", BODY), (f"{stem}-2", "Yes.")]


def test_a_text_with_headers_stays_as_it_is_unless_it_is_encoded(read):
    content = "From: Ann\nMessage-ID: <1>\n\nShe paid."
    assert shown(read, content, "a.txt") == content
    assert shown(read, MAIL, "a.txt") == f"From: Zoë <zoe@example.com>\nSubject: Rent\n\n{TEXT}"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.msg", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as .eml"),
        ("a.pst", b"!BDN\0", "Convert it to .mbox"),
        ("a.eml", "Content-Type: application/pkcs7-mime\n\nMIAG", "encrypted"),
        ("a.eml", MAIL.replace("boundary=b", "boundary=c"), "cannot be told apart"),
        ("a.eml", "She paid.", "no e-mail headers"),
        ("a.vtt", "WEBVTT\n", "no subtitles"),
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:02,000\nHi\n\n2\n00:00:0 --> \nBo",
            "line 6: These times",
        ),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_in_a_folder_too(save, tmp_path, name, content, cause):
    save(name, content)
    (problem,) = read_documents([tmp_path], skip_bad=True).problems
    assert cause in problem


def subtitles(*cues, header="WEBVTT\n\n", times="00:00:01.000 --> 00:00:03.500 align:start"):
    return header + "".join(f"{n}\n{times}\n{cue}\n\n" for n, cue in enumerate(cues, start=1))


TURNS = "Ann Roe: I will send the draft to R&D today.\n\nBob Lund: Thank you."


@pytest.mark.parametrize(
    "content",
    [
        subtitles(
            "<v Ann Roe>I will send</v>",
            "<v.loud Ann Roe>the draft to\nR&amp;D today.</v>",
            "<v Bob Lund>Thank you.",
        ),
        subtitles(
            "<v Ann Roe>I will <i>send</i>",
            "the draft to R&D today. <v Bob Lund>Thank you.",
            header="WEBVTT - Call\nKind: captions\n\nSTYLE\n::cue {}\n\n",
        )
        + "NOTE Checked\nby Ann",
        subtitles(
            "Ann Roe: I will send the", "Ann Roe: draft to R&D today.", "Bob Lund: Thank you."
        ),
        subtitles(
            "Ann Roe: I will send the",
            "{\\an8}draft to R&D today.",
            "Bob Lund: Thank you.",
            header="",
            times="0:00:01,000 --> 0:00:03,5",
        ).replace("\n\n", "\n"),
    ],
    ids=["voices", "one voice for several cues", "Zoom", "SubRip without blank lines"],
)
def test_cues_are_joined_into_turns_with_their_speakers(read, content):
    (document,) = read("call.txt", content).documents
    assert document.text == TURNS
    assert [document.speakers[start] for start, _ in document.sentence_spans] == [
        "Ann Roe",
        "Bob Lund",
    ]


def test_only_a_voice_changes_the_speaker_where_there_are_voices(read):
    content = subtitles("<v Ann>It is due in\nMay: the rent.", "<v >Who?", "<v Bo>Me.")
    (document,) = read("a.vtt", content).documents
    assert document.text == "Ann: It is due in May: the rent.\n\nWho?\n\nBo: Me."
    assert list(dict.fromkeys(document.speakers)) == ["Ann", "", "Bo"]


@pytest.mark.parametrize(
    ("cues", "text"),
    [
        (
            ["- Did she pay?\n- She paid", "1900", "in May: 2 < 3."],
            "Did she pay?\n\nShe paid 1900 in May: 2 < 3.",
        ),
        (["No.", "No."], "No. No."),
        (["Hello.", "MR. LUND: Hi,", "Ann."], "Hello.\n\nMR. LUND: Hi, Ann."),
        (
            [" \nshe<00:00:01.500><c> paid</c>", "she paid\n ", "she paid\nher<c> rent</c>"],
            "she paid her rent",
        ),
    ],
    ids=["dashes", "repeats", "one name", "rolling captions"],
)
def test_subtitles_without_voices_name_no_speakers(read, cues, text):
    (document,) = read("a.vtt", subtitles(*cues)).documents
    assert (document.text, document.speakers) == (text, None)
