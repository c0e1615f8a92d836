import pytest

from corefloop.common.errors import CorefloopError
from corefloop.corpus.formats import read_documents
from corpus.formats.format_samples import BRAT, CLUSTERS, CONLL, RECORD, TEXT, lines


def ids(*paths):
    return [document.id for document in read_documents(paths).documents]


def test_a_folder_is_read_in_order_without_its_litter(save, tmp_path):
    for name in "b.TXT", "a.txt", "sub/c.md", ".hidden/d.txt", "a.txt~", "README.md":
        save(name, TEXT)
    for name in ".DS_Store", "~$lease.docx", "Thumbs.db", "__MACOSX/._a.txt", "logo.png":
        save(name, b"\x00\x01\x00\xff\x00")
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    reading = read_documents([tmp_path])
    assert [document.id for document in reading.documents] == ["a", "b", "c"]
    assert reading.sources[2] == tmp_path / "sub" / "c.md"
    assert any("logo.png" in note for note in reading.notes)


def test_files_of_one_name_get_their_paths_as_ids(save, tmp_path):
    for name in "2023/notes.txt", "2024/notes.txt", "2024/other.txt":
        save(name, TEXT)
    assert ids(tmp_path) == ["2023/notes.txt", "2024/notes.txt", "other"]


def test_a_file_named_twice_is_read_once(save, tmp_path):
    assert ids(save("a.txt", TEXT), tmp_path, tmp_path / "a.txt") == ["a"]


def test_a_repeated_id_is_noted(save):
    reading = read_documents([save("a.conll", CONLL), save("b.jsonl", lines(RECORD))])
    assert "id of an earlier one: 1" in reading.notes[0]


def test_an_ontonotes_tree_gives_each_document_once(save, tmp_path):
    stem = "v4/data/train/data/english/annotations/nw/demo/00/demo_0001"
    save(f"{stem}.v4_gold_conll", CONLL)
    save(f"{stem}.v4_auto_conll", CONLL.replace("paid", "auto"))
    save(f"{stem}.v4_gold_skel", CONLL.replace("paid", "[WORD]"))
    save(f"{stem}.parse", "(TOP (S (NP Zoë)))")
    (document,) = read_documents([tmp_path]).documents
    assert document.tokens[1] == "paid"


def test_an_ontonotes_skeleton_alone_is_refused(refusal):
    assert "skeleton" in refusal("a.v4_gold_skel", CONLL.replace("paid", "[WORD]"))


def test_a_brat_pair_is_one_document_however_it_is_named(save, tmp_path):
    text, annotations = save("rent.txt", TEXT), save("rent.ann", BRAT)
    save("annotation.conf", "[entities]\nMention\n")
    for paths in [tmp_path], [text], [annotations, text]:
        assert [document.clusters for document in read_documents(paths).documents] == [CLUSTERS]


def test_a_table_of_splits_beside_a_corpus_is_passed_over(save, tmp_path):
    save("rent.conll", CONLL)
    save("split.tsv", "document\tsplit\nrent\ttrain\n")
    assert ids(tmp_path) == ["rent"]


def test_every_problem_is_listed_and_skip_bad_takes_the_rest(save, tmp_path):
    save("a.conll", CONLL.replace("\t1)", "\t-") + CONLL.replace("(rent)", "(sound)"))
    save("b.jsonl", lines(RECORD) + "{oops\n" + lines({"sentences": 3}))
    paths = [tmp_path, tmp_path / "missing.txt"]
    with pytest.raises(CorefloopError) as caught:
        read_documents(paths)
    reading = read_documents(paths, skip_bad=True)
    assert [document.id for document in reading.documents] == ["sound", "rent"]
    places = ["a.conll, line 4", "b.jsonl, line 2", "b.jsonl, line 3", "missing.txt: No such file"]
    for place, problem in zip(places, reading.problems, strict=True):
        assert place in problem
        assert problem in str(caught.value)


def test_an_empty_folder_is_a_problem(tmp_path):
    with pytest.raises(CorefloopError, match="holds no documents"):
        read_documents([tmp_path])
