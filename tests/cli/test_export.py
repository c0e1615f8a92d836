"""What `corefloop export` lets out, and what `add` takes back in."""

import json

import pytest

from corefloop.annotation.answers import Review, Save
from corefloop.annotation.answers.save import Naming, Placement, Source
from corefloop.corpus.document import Span
from corefloop.corpus.formats import read_documents
from corefloop.corpus.tokenising import tokenise
from corefloop_pipelines.admin import exporting
from corefloop_pipelines.leading.history import history
from helpers import add, copy_workspace, corefloop

TEXT = "Mara Quill signed the lease. She read it. Tom Reed came, and he took his hat."
MARA, SHE, TOM, HE = Span(0, 2), Span(6, 7), Span(10, 12), Span(15, 16)
NAMES = [("Tenant (1st)", "party"), ("Tom Reed", "")]


@pytest.fixture
def team(rule_model, rule_workspace, tmp_path):
    """All of `done` has been read, and two sentences of `begun`."""
    workspace = copy_workspace(rule_workspace, tmp_path / "team")
    done, begun = tokenise("done", TEXT), tokenise("begun", f"{TEXT} End.")
    add(workspace, [done, begun])
    mara = (Placement(MARA, "A"), Placement(SHE, "A", Source.ACCEPTED))
    tom, named = (Placement(TOM, "B"), Placement(HE, "B")), (Naming("A", *NAMES[0]),)
    saves = [
        Save("done", 0, mara + tom, namings=named, passage=Span(0, len(done)), annotator="ana"),
        Save("begun", 0, mara, namings=named, passage=Span(0, 10), annotator="ana"),
    ]
    workspace.answers.append("live", saves)
    return workspace


def exported(workspace, file, *options):
    said = corefloop("export", "-o", file, "-w", workspace.root, *options).stderr
    return {document.id: document for document in read_documents([file]).documents}, said


def test_guesses_leave_only_when_asked_for(team, tmp_path, monkeypatch):
    guessed, _ = exported(team, tmp_path / "all.jsonl", "--with-guesses")
    assert "guessed" in {by for label in guessed["begun"].entities for by in label.sources}
    monkeypatch.setattr(exporting, "load_resolver", None)  # Any use of a model would fail.
    for options in ((), ("--confirmed",)):
        plain, _ = exported(team, tmp_path / "out.jsonl", *options)
        assert (plain["begun"].clusters, plain["begun"].read) == (((MARA, SHE),), (Span(0, 10),))


@pytest.mark.parametrize("ending", [".conll", ".conllu", ".tsv", ".marked.txt"])
def test_a_format_that_cannot_say_what_was_read_takes_finished_documents(team, tmp_path, ending):
    documents, said = exported(team, tmp_path / f"out{ending}")
    assert [d.clusters for d in documents.values()] == [((MARA, SHE), (TOM, HE))]
    assert "Left out 1 unfinished document" in said


def test_a_mention_that_was_exempt_from_review_does_not_count_as_read(team, tmp_path):
    team.answers.append("live", [Review("begun", Span(10, 22), (), exempt=(HE,), annotator="bo")])
    documents, _ = exported(team, tmp_path / "out.jsonl")
    assert documents["begun"].read == (Span(0, 15), Span(16, 22))


def test_an_empty_export_overwrites_nothing(team, workspace, tmp_path):
    for name, options in (
        ("out.jsonl", ("-w", team.root, "--split", "dev")),
        ("out.csv", ("-w", workspace.root, "--answers")),
    ):
        (file := tmp_path / name).write_text("Last week's.")
        assert "left as it is" in corefloop("export", "-o", file, *options, succeeds=False).stderr
        assert file.read_text() == "Last week's."


@pytest.mark.parametrize("role", ["seed", "pool"])
@pytest.mark.parametrize("ending", [".jsonl", ".conllu"])
def test_names_and_types_come_back(team, workspace, tmp_path, ending, role):
    first, _ = exported(team, tmp_path / f"first{ending}")
    corefloop("add", tmp_path / f"first{ending}", "--as", role, "-w", workspace.root)
    again, _ = exported(workspace, tmp_path / "again.jsonl")
    names = [[(label.name, label.type) for label in d.entities] for d in again.values()]
    assert names == [NAMES, NAMES[:1]][: len(first)]
    assert [d.clusters for d in again.values()] == [d.clusters for d in first.values()]
    assert again["done"].entities[0].sources == ("marked", "accepted")
    assert history(workspace)[0].what.startswith("added done")


def test_work_goes_on_in_another_pool_without_the_guesses(team, workspace, tmp_path):
    exported(team, tmp_path / "all.jsonl", "--with-guesses")
    for _ in range(2):
        corefloop("add", tmp_path / "all.jsonl", "-w", workspace.root)
    listed = json.loads(corefloop("documents", "list", "--json", "-w", workspace.root).stdout)
    assert [(d["reviewed_tokens"], d["answers"]) for d in listed] == [(20, 1), (10, 1)]
    assert exported(workspace, tmp_path / "again.jsonl")[0]["begun"].clusters == ((MARA, SHE),)
