"""The lead's commands."""

import csv
import json
from dataclasses import replace

import pytest

from helpers import add, corefloop
from texts import contracts, review_of


@pytest.fixture
def run(workspace, sample):
    own = contracts(sample)[:2]
    add(workspace, [document.unlabelled() for document in own])
    reviews = [
        replace(review_of(d), annotator=who) for d, who in zip(own, ("ana", "[b]o"), strict=True)
    ]
    workspace.answers.append("live", reviews)
    return lambda *arguments, **options: corefloop("-w", workspace.root, *arguments, **options)


def listed(run, what):
    found = json.loads(run(what, "list", "--json").stdout)
    return {one.get("name") or one["id"]: one for one in found}


def test_annotators_are_listed_excluded_and_included(run, tmp_path):
    assert "[b]o" in run("annotators", "list").stdout
    assert "Did you mean 'ana'" in run("annotators", "exclude", "Ana", succeeds=False).stderr
    assert (
        "year first" in run("annotators", "exclude", "ana", "--since", "3/4", succeeds=False).stderr
    )
    assert (
        "Excluded 1 answer" in run("annotators", "exclude", "ana", "--since", "2020-01-31").stdout
    )
    assert [one["excluded_answers"] for one in listed(run, "annotators").values()] == [0, 1]
    run("export", "--answers", "-o", tmp_path / "answers.csv")
    with (tmp_path / "answers.csv").open(encoding="utf-8-sig") as table:
        rows = {(row["annotator"], row["status"]) for row in csv.DictReader(table) if row["time"]}
    assert rows == {("ana", "excluded"), ("[b]o", "in force")}
    run("annotators", "include", "ana")
    assert "included the work of ana" in run("history").stdout.splitlines()[0]


def test_documents_are_managed_and_an_empty_export_says_so(run, tmp_path):
    run("documents", "assign", "own-0", "own-1", "--to", "[b]o")
    run("documents", "assign", "own-0", "ana")
    assert "at least 5" in run("documents", "hold-out", "own-0").stdout
    (tmp_path / "new.txt").write_text("Ida lost her hat.")
    assert "keeps its 1 answer" in run("documents", "replace", "own-0", tmp_path / "new.txt").stdout
    run("documents", "remove", "own-1", "new")
    assert "Restore it first" in run("documents", "prioritise", "new", succeeds=False).stderr
    assert "Restore that one" in run("add", tmp_path / "new.txt", succeeds=False).stderr
    assert "0 of 0 documents" in run("progress").stdout  # The sample does not come back.
    assert "The export is empty" in run("export", "-o", tmp_path / "out.jsonl").stderr
    run("documents", "restore", "new")
    new = listed(run, "documents")["new"]
    assert (new["assigned_to"], new["held_out"], new["removed"]) == (["ana"], True, False)
    assert "Only leads" in run("token", "create", "lee", "--role", "lead").stderr


def test_an_assignment_is_undone_by_the_same_words_with_undo(run):
    def assigned():
        return [listed(run, "documents")[name]["assigned_to"] for name in ("own-0", "own-1")]

    run("documents", "assign", "own-0", "own-1", "--to", "[b]o", "--to", "ana")
    assert (
        "'own-9'" in run("documents", "assign", "own-0", "own-9", "--undo", succeeds=False).stderr
    )
    run("documents", "assign", "own-0", "ana", "--undo")
    assert assigned() == [["[b]o"], ["[b]o", "ana"]]
    run("documents", "assign", "own-0", "own-1", "--undo")
    assert assigned() == [[], []]
