"""Passage queries, time budgets, self-training and committees, through whole sessions."""

import sys

import pytest
import yaml

from corefloop.annotation.answers import ModelSave
from corefloop.common.errors import CorefloopError
from corefloop.common.settings import merged
from corefloop.model.committee import Committee
from corefloop_pipelines.admin import outputs
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.queries import simulation
from corefloop_pipelines.runs import labelled_set
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.session import fitting
from corefloop_pipelines.settings.experiment import Experiment
from corefloop_pipelines.settings.yaml_files import read_yaml
from corefloop_pipelines.study import grid
from corefloop_pipelines.workspace.experiments import load_experiment
from helpers import CHECKOUT, advance, problems


def change(workspace, experiment, **settings):
    path = workspace.experiments / f"{experiment}.yaml"
    path.write_text(yaml.safe_dump(merged(read_yaml(path), settings)))


def answers(workspace, experiment):
    return list(workspace.answers.in_force(f"{experiment}/0").values())


def test_live_is_the_preset_best_with_the_starter_and_the_rules(workspace):
    live, best = (load_experiment(workspace, name).model_dump() for name in ("live", "best"))
    assert (live.pop("starter"), live["model"].pop("rules")) == ("fast", True)
    optimiser = live["model"]["optimiser"]
    assert (optimiser.pop("part_tokens"), optimiser.pop("restart_average")) == (500, True)
    assert {name for name in live if live[name] != best[name]} == {"protocol"}


def test_live_trains_as_the_adaptation_study_does():
    studied = grid.read_studies(CHECKOUT / "params.yaml")["adaptation"].settings
    live = Experiment().model.optimiser
    assert live.model_dump(exclude_unset=True) == studied["model"]["optimiser"]


@pytest.mark.slow
def test_every_kind_of_query_spends_its_hours_and_no_more(workspace, monkeypatch):
    trained, train = [], fitting._train
    monkeypatch.setattr(fitting, "_train", lambda *a: trained.append(a[1]) or train(*a))
    for name in ("pairwise", "whole-documents"):
        change(workspace, name, schedule={"hours": 1.0})
        advance(workspace, name, sessions=None)
        run = chosen_run(workspace, name)
        assert 0.95 < run.total("annotator_hours") <= 1
        assert 0.45 < run.sessions[1].measures["annotator_hours"] < 0.85
    assert trained.count(0) == 1, "The seed model is trained once for both."
    assert not any(answer.mentions for answer in answers(workspace, "pairwise"))
    for review in answers(workspace, "whole-documents")[:-1]:
        assert review.groups == workspace.documents.labelled(review.document_id).clusters


@pytest.mark.slow
def test_best_self_trains_on_guesses_and_reads_only_the_gold_it_pays_for(
    workspace, tmp_path, monkeypatch
):
    seen, annotator = set(), simulation.SimulatedSession.annotator
    monkeypatch.setattr(
        simulation.SimulatedSession, "annotator", lambda *a: seen.add(a[1]) or annotator(*a)
    )
    change(workspace, "best", passage={"tokens": 80}, self_training={"epochs": 1})
    advance(workspace, "best", sessions=None)
    run, asked = chosen_run(workspace, "best"), {a.document_id for a in answers(workspace, "best")}
    assert len(seen - asked) <= 1  # The passage for which no time was left.
    outputs.restore_training_data(workspace, "best", 4, tmp_path / "data")
    guessed = {e.document.id: e.document for e in labelled_set.read_guessed(tmp_path / "data")}
    assert guessed.keys() == {name for batch in run.plan.batches for name in batch}
    for name in guessed.keys() - asked:
        assert guessed[name].confirmed == ()
        assert guessed[name].clusters != workspace.documents.labelled(name).clusters
    trusted = [e.document.id for e in labelled_set.read_examples(tmp_path / "data")]
    assert set(trusted) == {*run.plan.seed, *asked}
    steps = Registry(workspace, "best").load(4).steps
    assert steps == 40 + len(trusted) * len(run.sessions[-1].epochs)
    assert problems(workspace) == []


def test_a_committee_of_three_scores_one_list_of_spans(workspace, sample):
    advance(workspace, "exp0-qbc")
    model = Registry(workspace, "exp0-qbc").folder(2)
    scores = Committee(model, workspace.cache).score(sample.splits["dev"][0])
    assert [member.spans for member in scores.committee] == [scores.spans] * 2
    assert len({member.links.tobytes() for member in (scores, *scores.committee)}) == 3


def test_a_package_can_offer_a_selector(workspace, tmp_path, monkeypatch):
    (workspace.experiments / "mine.yaml").write_text("defaults: paper\nselector: last\n")
    with pytest.raises(CorefloopError, match=r"mine\.yaml.*'last'.*install"):
        advance(workspace, "mine")
    (tmp_path / "mine.py").write_text("def last(beliefs, rng):\n    return beliefs.scores.keys\n")
    (info := tmp_path / "mine-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[corefloop.selectors]\nlast = mine:last\n")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "path", [str(tmp_path), *sys.path])
        advance(workspace, "mine")
    proforms = [answer.proform for answer in answers(workspace, "mine")[:4]]
    assert proforms == sorted(proforms, reverse=True)
    assert chosen_run(workspace, "mine").settings.selector == "last"  # It opens without it.


@pytest.mark.slow
def test_a_budget_on_the_page_pays_for_people_and_not_for_a_language_model(workspace):
    model = {"passages": 12, "missed": 0.1, "spurious": 0.1}
    change(workspace, "best", schedule={"page_hours": 0.05}, language_model=model)
    change(workspace, "best", passage={"tokens": 40}, self_training={"epochs": 0})
    advance(workspace, "best", sessions=None)
    run, given = chosen_run(workspace, "best"), answers(workspace, "best")
    assert 0.04 < run.total("hours_page") <= 0.05
    labelled = {(a.document_id, a.passage.start) for a in given if isinstance(a, ModelSave)}
    checked = {(a.document_id, a.passage.start) for a in given if not isinstance(a, ModelSave)}
    assert len(labelled) == 12
    assert set() < checked < labelled
    final = run.sessions[-1].measures
    assert 0 < final["corpus_f1"] < 100
    assert problems(workspace) == []


def test_two_budgets_or_an_unknown_starter_are_refused(workspace):
    change(workspace, "best", schedule={"hours": 1, "page_hours": 1})
    change(workspace, "exp0", starter="acurate")
    with pytest.raises(CorefloopError, match=r"best\.yaml.*Keep one"):
        load_experiment(workspace, "best")
    with pytest.raises(CorefloopError, match=r"exp0\.yaml.*'acurate'.*accurate, fast"):
        load_experiment(workspace, "exp0")
