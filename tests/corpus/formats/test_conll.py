import pytest

from corpus.formats.format_samples import CLUSTERS, CONLL, CONLLU, TOKENS, tabbed


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("#begin document (bleak_house); part 0", "bleak_house"),
        ("#begin document (nw/00/wsj_1); part 000", "nw/00/wsj_1"),
        ("#begin document (nw/00/wsj_1); part 012", "nw/00/wsj_1/part012"),
        ("#begin document (Lease (draft)); ", "Lease (draft)"),
        ("# begin document GUM_x", "GUM_x"),
        ("# begin document ", "file"),
    ],
)
def test_headers_give_ids(read, header, expected):
    content = CONLL.replace("#begin document (rent); part 000", header)
    assert read("file.conll", content).documents[0].id == expected


def test_columns_may_be_aligned_with_spaces(read):
    assert read("a.conll", CONLL.replace("\t", "   ")).documents[0].clusters == CLUSTERS


@pytest.mark.parametrize("empty", ["\t", ""])
def test_the_last_column_may_be_empty_or_trimmed(read, empty):
    rows = [f"d\t0\t{n}\t{word}" + "\t_" * 8 for n, word in enumerate(["She", "left", "."])]
    content = f"#begin document (d); part 0\n{rows[0]}\t(4)\n{rows[1]}{empty}\n\n{rows[2]}{empty}\n"
    (document,) = read("a.conll", content + "#end document").documents
    assert (document.tokens, document.clusters) == (("She", "left", "."), (((0, 1),),))


def test_ids_may_be_typed_and_run_together(read):
    rows = "0 her (thing-2(person-1-Zoë)\n1 # _\n2 rent thing-2)\n"
    (document,) = read("a.conll", tabbed(rows)).documents
    assert document.tokens == ("her", "#", "rent")
    assert document.clusters == (((0, 1),), ((0, 3),))


def test_treebank_escapes_are_undone_and_speakers_kept(read):
    rows = "".join(f"d 0 0 {word} XX * - - - Ann * -\n" for word in ("-LRB-", "/."))
    (document,) = read("a.conll", f"#begin document (d)\n{rows}#end document").documents
    assert (document.tokens, document.speakers) == (("(", "."), ("Ann", "Ann"))


def test_a_span_in_two_entities_stays_in_the_one_that_starts_first(read):
    reading = read("a.conll", CONLL.replace("It\t(1)", "It\t(1)|(0)"))
    assert reading.documents[0].clusters == (((0, 1), (2, 3), (5, 6)), ((2, 4),))
    assert "two entities" in reading.notes[0]
    assert reading.repeated_mentions == 1


def test_both_ends_of_a_broken_bracket_are_reported(refusal):
    message = refusal("a.conll", CONLL.replace("rent\t1)", "rent\t7)"))
    assert "line 4: Entity '1' opens here but never closes" in message
    assert "line 5: Entity '7' closes here but was never opened" in message


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("#end document", "", "line 1: This document has no '#end document'"),
        ("0\t1\tpaid", "1\tpaid", "line 3: This row has 4 columns"),
        ("(0)\n", "0\n", "line 2: '0' is not coreference notation"),
        ("(0)\n", "(V*)\n", "line 2: The last column is syntax"),
        ("#end document", "#end document\nrent\t0\t0\tP.S.\t-", "line 14: This line is outside"),
        ("paid", '""""', "line 3: A spreadsheet"),
    ],
)
def test_conll_faults_name_their_line(refusal, old, new, expected):
    assert expected in refusal("a.conll", CONLL.replace(old, new))


def test_conllu_gives_back_text_and_speakers_but_no_extra_tokens(read):
    content = tabbed("""
# speaker = Ann Lee
1-2 We'll _ _ _ _ _ _ _ _
1 We _ _ _ _ 0 _ _ _
2 'll _ _ _ _ 0 _ _ _
2.1 go _ _ _ _ _ _ _ _

# newpar
1-2 zum _ _ _ _ _ _ _ SpaceAfter=No
1 zu _ _ _ _ 0 _ _ _
2 dem _ _ _ _ 0 _ _ _
3 . _ _ _ _ 0 _ _ _
""")
    (document,) = read("talk.conllu", content).documents
    assert (document.id, document.clusters) == ("talk", None)
    assert document.text == "We'll\n\nzu dem."
    assert document.speakers == ("Ann Lee", "Ann Lee", "", "", "")


def test_conllu_finds_the_entity_field_where_it_is_declared(read):
    content = CONLLU.replace("eid-etype", "etype-GRP").replace("e1-person", "person-1")
    content = content.replace("e2-object", "object-2").replace("=e2)", "=2)")
    (document,) = read("a.conllu", content).documents
    assert (document.tokens, document.clusters) == (TOKENS, CLUSTERS)


def test_mentions_with_gaps_or_without_words_are_counted(read):
    content = tabbed("""
1 a _ _ _ _ 0 _ _ Entity=(e1[1/2]-x)(e2[1/2]-x)
2 b _ _ _ _ 0 _ _ Entity=(e2[2/2]-x)
2.1 _ _ _ _ _ _ _ _ Entity=(e3-x(e2-x)
3 c _ _ _ _ 0 _ _ Entity=(e1[2/2]-x)e3)|SplitAnte=e1<e3,e2<e3
""")
    reading = read("a.conllu", content)
    assert reading.documents[0].clusters == (((0, 2),), ((2, 3),))
    assert sorted(note.partition(" (")[0] for note in reading.notes) == [
        "Discontinuous mentions, left out: 1",
        "Mentions on empty nodes, left out: 1",
        "Split antecedents, left out: 1",
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("\n\n1\tIt", "\n1\tIt", "line 8: Word 6 should come here"),
        ("paid\t_", "paid", "line 4: This row has 9"),
        ("was\t_\t_\t_\t_\t0", "was\t_\t_\t_\t_\t7", "line 10: This word's head"),
        ("Entity=e2)|", "", "line 5: Entity 'e2' opens"),
        ("(e2-object-1)", "(e2[2/2]-object-1)", "line 9: The mention 'e2[2/2]' lacks"),
        ("Entity=(e1-person-1)", "ClusterId=c1", "line 3: 'ClusterId=' is CorefUD 0.x"),
    ],
)
def test_conllu_faults_name_their_line(refusal, old, new, expected):
    assert expected in refusal("a.conllu", CONLLU.replace(old, new))


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    "cells", ["(0*) - (1*|(0) 1*) - (1) - - -", "(0*) * (1(0*) *) * (1*) * * *"], ids=str
)
def test_starred_ids_are_ids(read, cells, header):
    rows = "".join(f"{word}\t{cell}\n" for word, cell in zip(TOKENS, cells.split(), strict=True))
    content = f"#begin document a\n{rows}#end document\n" if header else rows
    assert read("a.txt", content).documents[0].clusters == CLUSTERS
