import json

import pytest

import corefloop
from corefloop.annotation.answers import Review
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Span
from corefloop.corpus.tokenising import tokenise
from corefloop_pipelines.admin.creation import create_workspace, load_corpus
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs.initial_models import stand_in
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.workspace.adding import NothingAdded
from corefloop_pipelines.workspace.experiments import load_experiment
from helpers import add, advance, copy_workspace
from helpers import corefloop as command

FRENCH = "Mara loue l'ancienne grange depuis des années. Elle répare le toit et paie chaque mois. "


@pytest.fixture(scope="module")
def french(tmp_path_factory, sample, quick):
    folder = tmp_path_factory.mktemp("french")
    made = create_workspace(folder / "new", sample, language="FR")
    assert "multilingual" in load_experiment(made, "live").model.encoder.name
    assert stand_in(made, None) is None
    workspace = copy_workspace(made.root, folder / "w", **quick)
    advance(workspace, "live")
    return workspace


def test_files_are_cut_by_the_workspaces_language_and_others_are_noticed(french, tmp_path):
    (tmp_path / "bail.txt").write_bytes((FRENCH * 2).encode("mac-roman"))
    (tmp_path / "lease.txt").write_text("The tenant pays the rent on time each month. " * 4)
    result = command("add", tmp_path, "-w", french.root, "--encoding", "mac-roman")
    assert "1 document ('lease') is in en" in result.stderr
    assert french.documents.unlabelled("bail").tokens[2:4] == ("l'", "ancienne")
    assert "l'" in corefloop.load(french.root).predict(FRENCH).document.tokens


def test_an_english_dev_set_does_not_keep_a_teams_model_from_serving(french, tmp_path, quick):
    workspace = copy_workspace(french.root, tmp_path / "w", **quick)
    add(workspace, [document := tokenise("grange", FRENCH, language="fr")])
    review = Review("grange", Span(0, len(document)), ((Span(0, 1), Span(9, 10)),), annotator="a")
    workspace.answers.append("live", [review])
    advance(workspace, "live")
    session = chosen_run(workspace, "live").sessions[-1]
    assert Registry(workspace, "live").champion() == session.model_version == 2
    assert "too few answers to test it on" in session.outcome
    assert len(session.epochs) == 1  # Half of max_epochs, whatever English says.


def test_a_model_gives_its_language_and_cannot_become_english(french, sample, tmp_path):
    made = create_workspace(tmp_path / "a", sample, french.root)
    assert json.loads((made.root / "workspace.json").read_text())["language"] == "fr"
    german = create_workspace(tmp_path / "b", sample, french.root, "de")
    assert load_experiment(german, "live").model.language == "de"
    assert stand_in(german, None) == german.initial_model
    with pytest.raises(CorefloopError, match="cannot learn en"):
        create_workspace(tmp_path / "c", sample, french.root, "en")


def test_openboek_is_dutch_and_marks_singletons(test_data, tmp_path):
    corpus = load_corpus("openboek", test_data / "corpora" / "openboek")
    assert (corpus.language, corpus.singletons) == ("nl", True)
    assert list(map(len, corpus.splits.values())) == [6, 1, 2]
    assert not any("pinned" in note for note in corpus.notes)
    with pytest.raises(CorefloopError, match="is in nl"):
        create_workspace(tmp_path / "w", corpus, language="en")


@pytest.mark.parametrize("name", [".", "..", "a\nb", "a\r", " "])
def test_an_id_that_no_address_can_hold_is_refused(workspace, name):
    with pytest.raises(NothingAdded, match="no web address can hold"):
        add(workspace, [tokenise(name, "She left.")])
