import json
import re
import shutil

import pytest
import yaml

from corefloop.annotation.answers import Review
from corefloop.annotation.cost import Times
from corefloop.corpus.document import Span
from corefloop.corpus.tokenising import tokenise
from generators import said
from helpers import add, copy_workspace, corefloop


def files(folder):
    kept = (path for path in folder.rglob("*") if path.is_file() and ".scratch" not in path.parts)
    return {path: path.read_bytes() for path in kept}


def test_status_has_the_documented_shape(finished):
    named = {"COREFLOOP_WORKSPACE": finished.root}  # And a real process, so all output is seen.
    status = json.loads(corefloop("status", "--json", env=named).stdout)
    run = status["experiments"]["exp4"]
    assert [session["session"] for session in run["sessions"]] == [0, 1, 2]
    assert run["sessions"][1].keys() >= {"dev_f1", "labels_per_query", "model_version", "data_hash"}
    assert f"Test F1: {run['test_f1']:.1f}" in corefloop("-w", finished.root, "status").stdout


def test_train_runs_the_flow_quietly_and_scores_the_test_set(workspace):
    result = corefloop("train", cwd=workspace.root)
    assert "full, seed 0: finished" in result.stdout
    assert "Test F1" in result.stdout
    assert re.findall("(?i)error|warning|git add", result.stderr) == []


def test_add_lists_every_problem_or_takes_the_rest(workspace, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    (folder / "good.txt").write_text("The tenant paid.")
    (folder / "broken.jsonl").write_text('{"doc_key": "a", "sentences": [["x"]]}\n{"doc_key": \n')
    (folder / "leak.txt").write_text(workspace.documents.unlabelled("contract_10").text)
    error = corefloop("add", folder, "-w", workspace.root, succeeds=False).stderr
    assert re.search(r"(?s)broken\.jsonl, line 2.*leak\.txt.*Nothing was added", error)
    assert "Added 2" in corefloop("add", folder, "--skip-bad", "-w", workspace.root).stdout
    assert "Added 0" in corefloop("add", folder / "good.txt", "-w", workspace.root).stdout


def test_the_report_gives_times_that_the_settings_take(finished, tmp_path):
    workspace = copy_workspace(finished.root, tmp_path / "copy")
    add(workspace, [tokenise("d", "The tenant signed the lease and read it.")])
    review = Review("d", Span(0, 9), ((Span(3, 5), Span(7, 8)),), seconds=14)
    workspace.answers.append(
        "live", [said(7, 4, "yes", timing=(3, 2)), said(4, 1, "no", timing=(5,)), review]
    )
    corefloop("report", "-w", workspace.root)
    page = (workspace.root / "report.html").read_text()
    assert page.count("<svg") == 3
    assert not re.search(r"""(src|href)=["'](?!#)""", page)
    setting = yaml.safe_load(re.search(r"(?s)<pre>(.*)</pre>", page)[1])
    assert Times(**setting["times"]) == Times(question=4, follow_up=2, mention=7)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "exp9"], "no experiment 'exp9'"),
        (["run", "exp4", "--sessions", "many"], "--sessions cannot be"),
        (["train", "--model", "huge"], "'model.preset' cannot be 'huge'"),
        (["run", "typo"], "unknown setting 'protocl'"),
        (["serve"], "no model yet"),
        (["init", "."], "not an empty folder"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(workspace, arguments, cause):
    (workspace.experiments / "typo.yaml").write_text("protocl: {}")
    before = files(workspace.root)
    assert cause in corefloop(*arguments, cwd=workspace.root, succeeds=False).stderr
    assert files(workspace.root) == before


def test_a_malformed_corpus_is_named_and_leaves_no_workspace(test_data, tmp_path):
    copy = shutil.copytree(
        test_data / "corpora/litbank", tmp_path / "copy", copy_function=shutil.copyfile
    )
    broken = min(copy.rglob("*.conll"))
    broken.write_text(re.sub(r"\t\((\d+)\)\n", r"\t(9999\n", broken.read_text(), count=1))
    error = corefloop(
        "init", tmp_path / "w", "--corpus", "litbank", "--from", copy, succeeds=False
    ).stderr
    assert re.search(rf"{broken.name}, line \d+", error)
    assert list(tmp_path.iterdir()) == [copy]


def test_a_command_leaves_all_of_the_database_in_its_one_file(workspace, tmp_path):
    (tmp_path / "new.txt").write_text("The tenant paid.")
    corefloop("add", tmp_path / "new.txt", "-w", workspace.root, own_process=True)
    assert [path.name for path in workspace.root.glob("corefloop.db*")] == ["corefloop.db"]
