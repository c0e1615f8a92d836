"""One small model-labelled document in every format, and makers of Word and PDF files."""

import io
import json

TEXT = "Zoë paid her rent. It was late."
TOKENS = ("Zoë", "paid", "her", "rent", ".", "It", "was", "late", ".")
CLUSTERS = (((0, 1), (2, 3)), ((2, 4), (5, 6)))


def tabbed(text):
    """Spaces are tabs, but for comments."""
    lines = text.lstrip("\n").split("\n")
    return "\n".join(line if line.startswith("#") else line.replace(" ", "\t") for line in lines)


CONLL = tabbed("""
#begin document (rent); part 000
rent 0 0 Zoë (0)
rent 0 1 paid -
rent 0 2 her (1|(0)
rent 0 3 rent 1)
rent 0 4 . -

rent 0 0 It (1)
rent 0 1 was -
rent 0 2 late -
rent 0 3 . -

#end document
""")
CONLLU = tabbed("""
# newdoc id = rent
# global.Entity = eid-etype-head-other
1 Zoë _ _ _ _ 0 _ _ Entity=(e1-person-1)
2 paid _ _ _ _ 0 _ _ _
3 her _ _ _ _ 0 _ _ Entity=(e2-object-2(e1-person-1)
4 rent _ _ _ _ 0 _ _ Entity=e2)|SpaceAfter=No
5 . _ _ _ _ 0 _ _ _

1 It _ _ _ _ 0 _ _ Entity=(e2-object-1)
2 was _ _ _ _ 0 _ _ _
3 late _ _ _ _ 0 _ _ SpaceAfter=No
4 . _ _ _ _ 0 _ _ _

""")
CHAINS = tabbed("""
#FORMAT=WebAnno TSV 3.3
#T_CH=webanno.custom.EntityLink|referenceType|referenceRelation


#Text=Zoë paid her rent.
1-1 0-3 Zoë *[1] *->1-1
1-2 4-8 paid _ _
1-3 9-12 her *[1]|*[2] *->1-2|*->2-1
1-4 13-17 rent *[2] *->2-1
1-5 17-18 . _ _

#Text=It was late.
2-1 19-21 It *[2] *->2-2
2-2 22-25 was _ _
2-3 26-30 late _ _
2-4 30-31 . _ _
""")
RELATIONS = tabbed("""
#FORMAT=WebAnno TSV 3.3
#T_SP=webanno.custom.Mention|kind
#T_RL=webanno.custom.Link|label|BT_webanno.custom.Mention


#Text=Zoë paid her rent.
1-1 0-3 Zoë name coref 1-3[1_0]
1-2 4-8 paid _ _ _
1-3 9-12 her *[1]|noun[2] coref 2-1[0_2]
1-4 13-17 rent noun[2] _ _
1-5 17-18 . _ _ _

#Text=It was late.
2-1 19-21 It * _ _
2-2 22-25 was _ _ _
2-3 26-30 late _ _ _
2-4 30-31 . _ _ _
""")
BRAT = (
    "T1\tMention 0 3\tZoë\nT2\tMention 9 12\ther\nT3\tMention 9 17\ther rent\n"
    "T4\tMention 19 21\tIt\nR1\tCoreference Arg1:T2 Arg2:T1\n*\tEquiv T3 T4\n"
)
RECORD = {
    "doc_key": "rent",
    "sentences": [TOKENS[:5], TOKENS[5:]],
    "clusters": [[[0, 0], [2, 2]], [[2, 3], [5, 5]]],
}
PIECES = {
    "doc_key": "rent",
    "sentences": [["[CLS]", "Z", "##oë", *TOKENS[1:], "[SEP]"]],
    "clusters": [[[1, 2], [4, 4]], [[4, 5], [7, 7]]],
    "subtoken_map": [0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 8],
    "sentence_map": [0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1],
}


def region(key, start, end, words):
    value = {"start": start, "end": end, "text": words, "labels": ["Mention"]}
    return {"id": key, "type": "labels", "from_name": "label", "to_name": "text", "value": value}


def relation(one, other, *labels):
    return {"type": "relation", "from_id": one, "to_id": other, "labels": list(labels)}


def task(text, *results):
    return {"id": 7, "data": {"text": text}, "annotations": [{"result": list(results)}]}


TASK = task(
    TEXT,
    *(region("a", 0, 3, "Zoë"), region("b", 9, 12, "her"), relation("b", "a")),
    *(region("c", 9, 17, "her rent"), region("d", 19, 21, "It"), relation("d", "c", "coref")),
)


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


LABELLED = {
    "rent.conll": CONLL,
    "rent.conllu": CONLLU,
    "chains.tsv": CHAINS,
    "relations.tsv": RELATIONS,
    "rent.jsonl": lines(RECORD),
    "pieces.jsonlines": lines(PIECES),
    "tasks.json": json.dumps([TASK], indent=1, ensure_ascii=False) + "\n",
    "brat.ann": BRAT,
}
MAIL = """From: =?utf-8?q?Zo=C3=AB?= <zoe@example.com>
Subject: Rent
MIME-Version: 1.0
Content-Type: multipart/alternative; boundary=b

--b
Content-Type: text/plain; charset=utf-8; format=flowed
Content-Transfer-Encoding: quoted-printable

Zo=C3=AB paid her=20
rent. It was late.
--b--
"""
RAW = {
    "rent.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\nZoë paid\n\n00:02.000 --> 00:04.000\nher rent. "
    "It was late.\n",
    "rent.srt": "1\n00:00:01,000 --> 00:00:02,000\nZoë paid her\n<i>rent</i>. It was late.\n",
    "rent.txt": f"{TEXT}\n",
    "rent.md": "**Zoë** paid [her rent](rent.html). It was *late*.\n",
    "rent.csv": f'id,text\nrent,"{TEXT}"\n',
    "rent.tsv": f"id\ttext\nrent\t{TEXT}\n",
    "raw.jsonl": lines({"id": "rent", "text": TEXT}),
}


def saved(document):
    """The bytes of a python-docx document."""
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def word_file(*paragraphs):
    import docx

    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return saved(document)


def drawn(*pages, password=None):
    """A PDF with a page for each function, which draws on a ReportLab canvas."""
    from reportlab.lib.pdfencrypt import StandardEncryption
    from reportlab.pdfgen.canvas import Canvas

    file = io.BytesIO()
    lock = None if password is None else StandardEncryption(password, "owner")
    canvas = Canvas(file, encrypt=lock, pageCompression=False, initialFontSize=11, invariant=True)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def pdf_file(*pages, password=None):
    """A page for each text. An empty text gives a page that has only a drawing."""

    def page(text):
        return lambda c: c.drawString(72, 770, text) if text else c.rect(72, 72, 99, 99)

    return drawn(*map(page, pages), password=password)
