from dataclasses import replace
from pathlib import Path

import pytest
from safetensors.torch import load_file

import corefloop
from corefloop.common.errors import CorefloopError
from corefloop.corpus.splits import SPLITS, Corpus
from corefloop.model.starter import STARTERS
from corefloop_pipelines.admin.creation import create_workspace, load_corpus
from corefloop_pipelines.admin.predicting import predict
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs.initial_models import initial_model_of
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.workspace.experiments import load_experiment
from corefloop_pipelines.workspace.folder import Workspace
from corefloop_pipelines.workspace.packing import pack
from helpers import add, advance, copy_workspace, problems
from texts import contracts, review_of

pytestmark = pytest.mark.slow
WEIGHTS = "network.safetensors"


def empty_workspace(folder, singletons=False):
    corpus = Corpus("none", {s: [] for s in SPLITS}, singletons)
    workspace = create_workspace(folder, corpus, Path("fast"))
    workspace.settings_file.write_text("stopping: {max_epochs: 1}")
    return workspace


def weights_of(folder):
    """By value: the starter's file has them in half precision."""
    weights = load_file(folder / WEIGHTS)
    adapter = pack(folder / "adapter")
    return adapter, {name: weight.double().numpy().tobytes() for name, weight in weights.items()}


def is_the_starter(workspace, version):
    return weights_of(Registry(workspace, "live").folder(version)) == weights_of(STARTERS["fast"])


def test_with_no_labels_at_all_it_predicts_is_registered_and_learns_from_answers(tmp_path, sample):
    workspace, own = empty_workspace(tmp_path / "w"), contracts(sample)[0]
    assert predict(workspace, [own], None) == [corefloop.load("fast").predict(own)]
    assert advance(workspace, "live") == ["session 0"]
    assert is_the_starter(workspace, 1)
    assert "sample" in chosen_run(workspace, "live").plan.measured_on

    add(workspace, [own.unlabelled()])
    workspace.answers.append("live", [review_of(own)])
    assert advance(workspace, "live") == ["session 1"]
    assert not is_the_starter(workspace, 2)
    assert Registry(workspace, "live").load(2).steps == corefloop.load("fast").resolver.steps + 1
    assert problems(workspace) == []


def test_a_teams_own_seed_and_scheme_are_learnt_on_top_of_it(tmp_path, sample):
    workspace, own = empty_workspace(tmp_path / "w"), sample.splits["test"][:3]
    add(workspace, [d.labelled((d.clusters[0][:1], *d.clusters[1:])) for d in own], "seed")
    advance(workspace, "live")
    first = Registry(workspace, "live").load(1)
    assert first.singletons
    assert first.steps == corefloop.load("fast").resolver.steps + 3


def test_another_encoder_starts_untrained_and_says_so(workspace, caplog):
    with caplog.at_level("INFO", "corefloop_pipelines"):
        advance(workspace, "live")
    assert "starts untrained" in caplog.text
    assert Registry(workspace, "live").load(1).steps < 100


def test_a_simulation_takes_it_only_when_told_to_and_never_on_its_own_training_texts(
    sample_workspace, sample, tmp_path
):
    seen = copy_workspace(sample_workspace, tmp_path / "seen", starter=True)
    with pytest.raises(CorefloopError, match=r"starter that was trained on \d+ of its documents"):
        advance(seen, "exp4")

    splits = {"train": sample.splits["test"][:4], "dev": sample.splits["dev"][:2], "test": []}
    unseen = create_workspace(tmp_path / "unseen", replace(sample, splits=splits))
    for seed, starter in enumerate((False, True)):
        unseen.settings_file.write_text(f"starter: {starter}\nstopping: {{max_epochs: 1}}")
        advance(unseen, "exp4", sessions=0, seed=seed)
    steps = [Registry(unseen, "exp4").load(version).steps for version in (1, 2)]
    assert steps == [1, corefloop.load("fast").resolver.steps + 1]


def test_the_sample_is_not_learnt_a_second_time(trained_workspace):
    assert chosen_run(Workspace.open(trained_workspace), "live").plan.seed == []


def test_a_simulation_can_begin_with_no_labels_and_never_consult_its_dev_set(sample, tmp_path):
    def run(name, dev):
        splits = {"train": sample.splits["test"][:6], "dev": dev, "test": []}
        workspace = create_workspace(tmp_path / name, replace(sample, splits=splits))
        workspace.settings_file.write_text(
            "starter: true\nmodel: {rules: true}\nstopping: {tokens: 2000}\n"
            "schedule: {seed_documents: 0, session_documents: 3, sessions: 2, hours: 0.4}"
        )
        advance(workspace, "best", sessions=None)
        assert problems(workspace) == []
        registry = Registry(workspace, "best")
        return chosen_run(workspace, "best"), [weights_of(registry.folder(v)) for v in (1, 4)]

    done, weights = run("one", sample.splits["dev"][:1])
    assert (done.plan.seed, weights[0]) == ([], weights_of(STARTERS["fast"]))
    assert done.sessions[0].measures["total_annotator_hours"] == 0
    assert 0.3 < done.total("annotator_hours") <= 0.4
    assert done.total("page_actions") >= done.total("queries") > 0
    assert weights[1] != weights[0]
    assert run("other", sample.splits["dev"][1:3])[1] == weights


def test_no_seed_needs_the_starter(tmp_path):
    workspace = empty_workspace(tmp_path / "w")
    workspace.settings_file.write_text("schedule: {seed_documents: 0}")
    with pytest.raises(CorefloopError, match="Set 'starter: true', or give it a seed"):
        advance(workspace, "exp4")


@pytest.mark.parametrize(
    ("starter", "model", "expected"),
    [
        ("accurate", "{preset: fast}", "accurate"),
        ("accurate", "{preset: accurate}", "accurate"),
        ("accurate", "{network: {hidden: 64}}", None),
        ("accurate", "{preset: allennlp}", None),
        ("true", "{preset: fast}", "fast"),
        ("true", "{preset: accurate}", None),
    ],
)
def test_the_setting_chooses_a_starter_unless_the_model_is_another(
    workspace, starter, model, expected
):
    workspace.settings_file.write_text(f"model: {model}")
    (workspace.experiments / "live.yaml").write_text(f"starter: {starter}")
    settings = load_experiment(workspace, "live")
    assert initial_model_of(workspace, "live", settings) == STARTERS.get(expected)


def test_the_model_labelled_contracts_are_found_under_any_file_names(test_data, tmp_path):
    for number, file in enumerate((test_data / "corpora/cuad").glob("*/*.txt")):
        (tmp_path / f"EX-10.{number} Agreement.txt").symlink_to(file)
    corpus = load_corpus("cuad", tmp_path)
    documents = [document for split in corpus.splits.values() for document in split]
    assert "model-labelled" in corpus.name
    assert len({document.id for document in documents}) == 294
    assert sum(len(cluster) for d in documents for cluster in d.clusters) > 15_000
    sources = [{d.id.partition("-from-")[0] for d in split} for split in corpus.splits.values()]
    assert sum(map(len, sources)) == len(set().union(*sources))
    with pytest.raises(CorefloopError, match="files of 294 of the 294"):
        load_corpus("cuad", tmp_path / "elsewhere")


@pytest.mark.parametrize("preset", STARTERS)
def test_the_preset_that_train_is_given_chooses_the_starter(workspace, preset):
    workspace.settings_file.write_text("")
    (workspace.experiments / "live.yaml").write_text("starter: accurate")
    settings = load_experiment(workspace, "full", preset, over="live")
    assert (settings.model.preset, settings.starter_folder) == (preset, STARTERS[preset])
