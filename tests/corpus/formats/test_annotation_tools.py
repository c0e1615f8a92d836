"""WebAnno TSV, brat and Label Studio."""

import json

import pytest

from corpus.formats.format_samples import (
    BRAT,
    CHAINS,
    CLUSTERS,
    RELATIONS,
    TASK,
    TEXT,
    region,
    relation,
    tabbed,
    task,
)


def mentions(document):
    return [[document.words(span) for span in cluster] for cluster in document.clusters]


def test_webanno_keeps_the_text_past_emoji_escapes_and_sub_tokens(read):
    content = tabbed(r"""
#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|
#T_CH=webanno.custom.EntityLink|referenceRelation|referenceType


#Text=😊 a\\b_c
#Text=Ann's
1-1 0-2 😊 * *->1-1 a\|b[1]
1-2 3-8 a\\b\_c _ _ _
1-3 9-14 Ann's _ _ _
1-3.1 9-12 Ann _ *->1-2 *[1]
""")
    reading = read("a.tsv", content)
    assert reading.documents[0].text == "😊 a\\b_c\nAnn's"
    assert mentions(reading.documents[0]) == [["😊", "Ann's"]]
    assert "inside a token" in reading.notes[0]


def test_webanno_bridging_is_not_coreference(read):
    reading = read("a.tsv", RELATIONS.replace("coref\t2-1", "bridge:other\t2-1"))
    assert mentions(reading.documents[0]) == [["Zoë", "her"], ["her rent"], ["It"]]
    assert "'bridge:other'" in reading.notes[0]


def test_webanno_with_other_relations_only_is_unlabelled(read):
    assert read("a.tsv", RELATIONS.replace("coref", "owns")).documents[0].clusters is None


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (CHAINS.replace("TSV 3.3", "TSV 2"), "Only version 3"),
        (CHAINS.replace("paid\t_\t_", "paid\t_"), "line 7: This row has 1 annotation columns"),
        (CHAINS.replace("*->2-2", "*->2-1"), "line 13: This span goes on from line 8 after a gap"),
        (CHAINS.replace("*->2-2", "2-2"), "line 13: '2-2' is not a chain link"),
        (CHAINS.partition("2-3\t")[0], "line 14: The rows stop"),
        (CHAINS + CHAINS, "line 17: A second file"),
        (RELATIONS.replace("2-1[0_2]", "2-2[0_2]"), "line 9: The relation '2-2[0_2]' has no span"),
    ],
    ids=range(7),
)
def test_webanno_faults_name_their_line(refusal, content, expected):
    assert expected in refusal("a.tsv", content)


@pytest.mark.parametrize("start", [7, 8, 9])
def test_brat_offsets_may_count_utf_16_units_and_carriage_returns(read, save, start):
    save("a.txt", "😊 Look\r\nAnn left.")
    assert mentions(read("a.ann", f"T1\tX {start} {start + 3}\tAnn").documents[0]) == [["Ann"]]


def test_a_mention_inside_a_token_splits_it(read, save):
    save("a.txt", "The antiObama vote")
    (document,) = read("a.ann", "T1\tX 8 13\tObama").documents
    assert document.tokens == ("The", "anti", "Obama", "vote")
    assert mentions(document) == [["Obama"]]


def test_brat_counts_what_it_leaves_out_and_keeps_links_through_it(read, save):
    save("a.txt", "Ann\nLee and Bo paid. She")
    content = (
        "T1\tX 0 3;4 7\tAnn Lee\nT2\tX 0 3;12 14\tAnn Bo\nT3\tPay 15 19\tpaid\nT4\tX 21 24\tShe\n"
        "E1\tPay:T3 Payer:T1\nR1\tCoref A:T1 B:T2\nR2\tCoref A:T2 B:T4\nR3\tOwns A:T1 B:T4\n"
        "A1\tNegated E1\n#1\tAnnotatorNotes T1\tsure\n"
    )
    reading = read("a.ann", content)
    assert mentions(reading.documents[0]) == [["Ann\nLee", "She"]]
    assert [note.split()[0] for note in reading.notes] == ["Discontinuous", "Events,", "Links"]


def test_brat_lists_all_its_faults(refusal, save):
    save("a.txt", TEXT.replace("It", "He"))
    message = refusal("a.ann", BRAT + "R2\tCoref Arg1:T1 Arg2:T9\nnonsense\n")
    for expected in "line 4: T4 does not fit", "line 7: This link names 'T9'", "line 8: 'nonsense'":
        assert expected in message


def test_brat_needs_its_text(refusal):
    assert "Put a.txt beside them" in refusal("a.ann", BRAT)


def test_label_studio_reads_the_final_annotation(read):
    annotations = [
        {**TASK["annotations"][0], "updated_at": "2024-02-01"},
        {"result": [], "updated_at": "2024-01-01"},
        {"result": [], "updated_at": "2024-03-01", "was_cancelled": True},
    ]
    untouched = {"id": 8, "data": {"story": TEXT}, "predictions": TASK["annotations"]}
    reading = read("p.json", json.dumps([{**TASK, "annotations": annotations}, untouched]))
    assert [(d.id, d.clusters) for d in reading.documents] == [("p-7", CLUSTERS), ("p-8", None)]
    assert len(reading.notes) == 2


@pytest.mark.parametrize("start", [2, 3])
def test_label_studio_offsets_may_count_utf_16_units(read, start):
    export = [task("😊 Ann left.", region("a", start, start + 3, "Ann"))]
    assert mentions(read("p.json", json.dumps(export)).documents[0]) == [["Ann"]]


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (task(TEXT, region("a", 1, 4, "Zoë")), "item 1: Region 'a' marks 'Zoë' at 1 to 4"),
        (task(TEXT, region("a", 0, 3, "Zoë"), relation("a", "z")), "names region 'z'"),
        ({"text": TEXT, "label": [], "annotator": 1, "annotation_id": 1}, "JSON-MIN"),
    ],
)
def test_label_studio_faults_name_their_task(refusal, record, expected):
    assert expected in refusal("p.json", json.dumps([record]))
