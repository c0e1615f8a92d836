"""What sessions make of the lead's directives, and what a lead is told of them."""

from dataclasses import replace

import pytest
from filelock import FileLock

from corefloop.common.progress import track
from corefloop.corpus.document import Span
from corefloop.corpus.formats import read_documents, write_documents
from corefloop.corpus.tokenising import tokenise
from corefloop.evaluation.intervals import Difference
from corefloop.model.starter import training_hashes
from corefloop_pipelines.admin import outputs
from corefloop_pipelines.admin.exporting import labelled_corpus
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.leading import annotators, learning
from corefloop_pipelines.leading.documents import direct
from corefloop_pipelines.leading.progress import project_progress
from corefloop_pipelines.live.corpus import ExportFilter
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.runs import labelled_set, plan
from corefloop_pipelines.runs.activity import activity, showing
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.session import promotion
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.workspace.adding import add_documents
from helpers import add, advance, change_live, copy_workspace
from texts import contracts, review_of


@pytest.fixture
def own(sample):
    return contracts(sample)[:8]


@pytest.fixture
def pool(rule_model, rule_workspace, own, tmp_path):
    """Self-training is off, as it is with the starter. It would learn every text of the pool."""
    workspace = copy_workspace(rule_workspace, tmp_path / "team")
    change_live(workspace, self_training={"epochs": 0})
    add(workspace, [document.unlabelled() for document in own])
    return PoolDocuments.of(workspace)


def label(pool, annotator, documents):
    reviews = [replace(review_of(d), annotator=annotator, seconds=3600) for d in documents]
    pool.workspace.answers.append("live", reviews)


def session(pool, experiment="live"):
    assert advance(pool.workspace, experiment)
    return chosen_run(pool.workspace, experiment).sessions[-1]


def trained_on(pool, done, folder, experiment="live"):
    outputs.restore_training_data(pool.workspace, experiment, done.model_version, folder)
    ids = (example.document.id for example in labelled_set.read_examples(folder))
    return [name for name in ids if name.startswith("own")]


def test_the_next_session_goes_without_excluded_work_and_takes_over(pool, own, tmp_path):
    label(pool, "ana", own[:1])
    label(pool, "bo", own[1:3])
    registry, tainted = Registry(pool.workspace, "live"), session(pool).model_version
    registry.promote(tainted)
    annotators.exclude(pool.workspace, pool.answers, "bo", None, "lee")
    done = session(pool)
    assert trained_on(pool, done, tmp_path / "without") == ["own-0"]
    assert done.left_out == ["Left out 2 excluded answers of bo."]
    assert registry.version(done.model_version).tags["left_out"] == done.left_out[0]
    assert registry.champion() == done.model_version
    assert "had learnt from the excluded work of bo" in done.outcome

    annotators.include(pool.workspace, pool.answers, "bo", "lee")
    again = session(pool)
    assert trained_on(pool, again, tmp_path / "with") == ["own-0", "own-1", "own-2"]
    assert "excluded" not in again.outcome


def test_no_version_is_scored_on_a_text_that_it_trained_on(pool, own, monkeypatch):
    monkeypatch.setattr(plan, "FEWEST_TOKENS", 1000)  # So that five of these are a large dev set.
    label(pool, "ana", own[:2])
    seen = session(pool).model_version
    Registry(pool.workspace, "live").promote(seen)
    label(pool, "ana", own[2:])
    direct(pool, [d.id for d in own[1:6]], {"held_out": True}, "lee")
    scored, tallies = [], promotion.tallies
    monkeypatch.setattr(
        promotion,
        "tallies",
        lambda model, dev: scored.append([d.id for d in dev]) or tallies(model, dev),
    )
    done = session(pool)
    assert scored == [[d.id for d in own[1:6]]]  # Version 1, for the curve.
    assert (done.trial.champion, done.trial.kept_back) == (seen, [])
    assert done.trial.mentions == sum(len(cluster) for d in own[2:6] for cluster in d.clusters)
    assert "On your dev set" in done.outcome
    curve = project_progress(pool).learning
    assert [(p.version, p.hours) for p in curve.points] == [(1, 0), (done.model_version, 3)]
    assert curve.points[1].low < curve.points[1].f1 == pytest.approx(done.measures["dev_f1"])
    assert "the last 3.0 hours changed F1 by" in curve.verdict

    assert list(chosen_run(pool.workspace, "live").plan.reviewed) == [d.id for d in own[1:6]]
    assert advance(pool.workspace, "live") == []

    direct(pool, [d.id for d in own[1:6]], {"held_out": False}, "lee")
    session(pool)
    assert project_progress(pool).learning.points == []  # The sample's score is not theirs.


@pytest.mark.parametrize(
    ("gain", "hours", "says"),
    [
        (Difference(2, 0.5, 3.5), 1, "still helps"),
        (Difference(0.1, -0.5, 0.7), 4, "no longer helps"),
        (Difference(0.1, -0.5, 0.7), 0.5, "too early"),
        (Difference(-2, -3, -1), 1, "got worse"),
        (Difference(1, -2, 4), 9, "too early"),
    ],
)
def test_the_advice_follows_the_interval(gain, hours, says):
    assert says in learning.advice(gain, hours)


def test_a_large_dev_set_of_labelled_files_decides_by_its_f1(pool, own, sample, monkeypatch):
    monkeypatch.setattr(plan, "FEWEST_TOKENS", 1000)
    originals = sample.splits["dev"][:5]
    dev = [tokenise(f"new-{d.id}", f"{d.text}\nEnd.").labelled(d.clusters) for d in originals]
    add(pool.workspace, dev, "dev")
    label(pool, "ana", own[:1])
    registry, first = Registry(pool.workspace, "live"), session(pool).model_version
    registry.promote(first)
    registry.client.set_model_version_tag("live", str(first), "dev_f1", "100")
    label(pool, "ana", own[1:4])
    done = session(pool)
    assert (registry.champion(), done.trial.kept_back) == (first, [])
    assert "was not put in use: its F1 is" in done.outcome


def test_the_final_model_learns_from_people_and_can_be_taken_away(pool, own, tmp_path):
    label(pool, "ana", own[:3])
    label(pool, "bo", own[3:4])
    direct(pool, ["own-2"], {"held_out": True}, "lee")
    annotators.exclude(pool.workspace, pool.answers, "bo", None, "lee")
    done, run = session(pool, "full"), chosen_run(pool.workspace, "full")
    assert trained_on(pool, done, tmp_path / "data", "full") == ["own-0", "own-1"]
    assert (run.finished, run.plan.dev, run.settings.recipe) == (True, ["own-2"], "weighted")
    assert (len(run.plan.seed), run.plan.test) == (40, [])  # The sample's test set is not theirs.
    outputs.export_model(pool.workspace, "full", tmp_path / "model")
    learnt = training_hashes(tmp_path / "model")
    assert [d.text_hash in learnt for d in own[:4]] == [True, True, False, False]


def test_an_export_seeds_another_workspace_with_only_what_was_read(pool, own, workspace, tmp_path):
    label(pool, "ana", own[:1])
    passage = Span(own[1].sentence_spans[2].start, own[1].sentence_spans[7].end)
    inside = tuple(
        filter(None, (tuple(s for s in c if s.within(passage)) for c in own[1].clusters))
    )
    pool.workspace.answers.append(
        "live", [replace(review_of(own[1]), passage=passage, clusters=inside)]
    )
    (corpus, _), file = labelled_corpus(pool.workspace, None, True), tmp_path / "out.jsonl"
    assert [d.id for d in ExportFilter(finished=True).apply(corpus, file)[0]] == ["own-0"]
    [_, vouched], _ = ExportFilter().apply(corpus, file)
    assert vouched.clusters == tuple(sorted(inside)) != corpus[1].clusters
    assert any("cannot tell" in note for note in write_documents(corpus, tmp_path / "out.conll"))

    write_documents(corpus, tmp_path / "out.jsonl")
    added = add_documents(workspace, read_documents([tmp_path / "out.jsonl"]), Role.SEED)
    whole, part = (
        workspace.documents.labelled(e.id) for e in workspace.documents.listings(Role.SEED)
    )
    assert (whole.clusters, part.tokens) == (own[0].clusters, own[1].tokens[slice(*passage)])
    words = [[own[1].words(span) for span in cluster] for cluster in sorted(inside)]
    assert [[part.words(span) for span in cluster] for cluster in part.clusters] == words
    assert "of which the parts read were taken" in added.notes[0]


def test_a_sessions_progress_shows_only_while_it_runs(workspace):
    with FileLock(workspace.scratch("live.run.lock")), showing(workspace, "live", "train", 4):
        assert activity(workspace, "live").number == 4
        list(track([1, 2], "Scoring"))
        assert activity(workspace, "live").total == 2
    assert activity(workspace, "live") is None
