from dataclasses import replace

import pytest

from corefloop.annotation.answers import Answer, Review, Verdict
from corefloop.annotation.simulation import SimulatedAnnotator
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Span
from corefloop_pipelines.admin import outputs
from corefloop_pipelines.admin.creation import create_workspace, load_corpus
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs import labelled_set
from corefloop_pipelines.runs.plan import simulated_plan
from corefloop_pipelines.runs.records import chosen_run, read_runs
from corefloop_pipelines.session import draft
from corefloop_pipelines.session.schedule import sessions_due
from corefloop_pipelines.session.steps import STEPS
from corefloop_pipelines.settings.experiment import Schedule
from corefloop_pipelines.store.documents import Role
from helpers import add, advance, copy_workspace, outcome


def test_the_default_schedule_is_the_papers(workspace):
    plan = simulated_plan(workspace, Schedule(), seed=0)
    assert [len(plan.seed), *map(len, plan.batches)] == [10, 4, 4, 4, 4, 4, 4, 4, 2]
    assert len(set(plan.seed).union(*plan.batches)) == 40
    assert simulated_plan(workspace, Schedule(), seed=1).seed != plan.seed


@pytest.mark.slow
def test_pool_gold_reaches_nothing_but_the_annotator(
    sample, sample_workspace, quick, tmp_path, monkeypatch
):
    """With the annotator's answers fixed, scrambling the pool's gold changes no query or weight."""
    monkeypatch.setattr(
        SimulatedAnnotator,
        "answer",
        lambda _self, query, _known: Answer(
            query.document_id, query.proform, query.candidate, Verdict.YES
        ),
    )
    honest = copy_workspace(sample_workspace, tmp_path / "honest", **quick)
    seed = simulated_plan(honest, Schedule(**quick["schedule"]), 0).seed
    wrong = ((Span(0, 1), Span(1, 2)),)
    train = [d if d.id in seed else d.labelled(wrong) for d in sample.splits["train"]]
    scrambled = create_workspace(
        tmp_path / "other", replace(sample, splits={**sample.splits, "train": train})
    )
    scrambled.settings_file.write_text(honest.settings_file.read_text())
    for workspace in (honest, scrambled):
        advance(workspace, "exp4")
    (*same, measures, _), (*also, other_measures, _) = (
        outcome(honest, "exp4")[1],
        outcome(scrambled, "exp4")[1],
    )
    assert same == also
    assert measures["queries"] == 40
    assert measures["labelled_f1"] != other_measures["labelled_f1"]  # Evaluation does see it.


def test_each_step_can_be_cut_short_and_run_again(workspace, finished, monkeypatch):
    advance(workspace, "exp4", sessions=0)

    def die(*_arguments):
        raise KeyboardInterrupt

    for _ in sessions_due(workspace, "exp4", None, 1):
        for step in STEPS:
            with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
                patch.setattr(draft, "_write", die)  # The work is done, and not noted as done.
                step(str(workspace.root), "exp4")
            step(str(workspace.root), "exp4")
    assert outcome(workspace, "exp4") == outcome(finished, "exp4", 2)
    assert len(workspace.answers.in_force("exp4/0")) == 40
    assert len(Registry(workspace, "exp4").client.search_model_versions()) == 2


def test_a_finished_run_stays_finished_and_the_next_takes_a_new_seed(finished, tmp_path):
    workspace = copy_workspace(finished.root, tmp_path / "copy")
    assert advance(workspace, "exp4", seed=0) == []
    assert advance(workspace, "exp4", sessions=0) == ["session 0"]
    assert [(run.seed, run.finished) for run in read_runs(workspace)] == [(0, True), (1, False)]


def test_a_failed_validation_names_the_cause_and_leaves_only_its_report(workspace, sample):
    twin = replace(sample.splits["dev"][0], id="twin")
    workspace.documents.add([twin], Role.SEED, added=True)  # Past the check that `add` makes.
    before = {p: p.read_bytes() for p in workspace.root.rglob("*") if p.is_file()}
    with pytest.raises(CorefloopError, match=r"(?s)leakage.*twin"):
        advance(workspace, "exp4")
    after = {p: p.read_bytes() for p in workspace.root.rglob("*") if p.is_file()}
    changed = {p for p in before | after if before.get(p) != after.get(p)}
    report = set((workspace.root / "gx" / "uncommitted").rglob("*"))
    assert workspace.root / "gx/uncommitted/data_docs/index.html" in changed
    assert [p for p in changed - report if p.suffix not in (".lock", ".db-shm")] == []


def test_live_needs_no_dev_set_and_says_what_it_was_scored_on(sample, quick, tmp_path):
    empty = create_workspace(tmp_path / "empty", load_corpus("none"))
    workspace = copy_workspace(empty.root, tmp_path / "team", **quick)
    with pytest.raises(CorefloopError, match="--as seed"):
        advance(workspace, "live")
    add(workspace, sample.splits["train"][:5], "seed")
    assert advance(workspace, "live") == ["session 0"]
    assert "1 documents held out of the seed" in chosen_run(workspace, "live").plan.measured_on
    assert advance(workspace, "live") == []


@pytest.mark.slow
def test_live_trains_on_answers_in_force_and_scores_on_held_out_reviews(
    rule_model, workspace, sample, tmp_path
):
    own = [
        replace(
            d,
            id=f"own-{n}",
            sentences=(*d.sentences, ("End",)),
            speakers=None,
            text=None,
            offsets=None,
        )
        for n, d in enumerate(sample.splits["test"][:4])
    ]
    add(workspace, [document.unlabelled() for document in own])
    advance(workspace, "live")
    whole = [Review(d.id, Span(0, len(d)), d.clusters, held_out=d is own[0]) for d in own[:3]]
    skip = Answer("own-3", Span(5, 6), Span(0, 1), Verdict.SKIP)
    *_, undone, _ = workspace.answers.append("live", [*whole, skip])
    workspace.answers.retract("live", [undone])
    assert advance(workspace, "live") == ["session 1"]

    plan = chosen_run(workspace, "live").plan
    assert (plan.dev, plan.measured_on) == (["own-0"], "1 dev documents (your own)")
    assert plan.dev_documents(workspace)[0].clusters == own[0].clusters
    outputs.restore_training_data(workspace, "live", 2, tmp_path / "out")
    [example] = labelled_set.read_examples(tmp_path / "out")[40:]
    assert (example.document.id, example.document.clusters) == ("own-1", own[1].clusters)
    assert example.reviewed == (whole[1].passage,)
