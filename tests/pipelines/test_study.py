"""The checkout's own dvc.yaml, on a small grid; the report; and the published results."""

import csv
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
import yaml

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document, Span
from corefloop.corpus.formats import write_documents
from corefloop.model.starter import STARTER
from corefloop_pipelines.admin.creation import create_workspace, load_corpus
from corefloop_pipelines.integrations.mlflow import tracking, tracking_store
from corefloop_pipelines.runs.plan import simulated_plan
from corefloop_pipelines.study import corpora, grid, publishing, records, running
from corefloop_pipelines.study.running import StudyFolders
from corefloop_pipelines.workspace.experiments import load_experiment
from helpers import BIN, CHECKOUT, copy_workspace, corefloop, outcome

pytestmark = pytest.mark.slow


def dvc(folder, *arguments):
    environment = {**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}"}
    result = subprocess.run(
        [BIN / "dvc", *arguments], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_dvc_repro_runs_a_grid_and_resumes_it(quick, finished, tmp_path):
    shutil.copytree(CHECKOUT / "pipelines", tmp_path / "pipelines")
    shutil.copytree(STARTER, tmp_path / STARTER.relative_to(CHECKOUT))
    stages = yaml.safe_load((CHECKOUT / "dvc.yaml").read_text())
    stages["stages"]["run"]["foreach"] = ["small"]
    arms = {"exp4": {}, "half": {"like": "whole-documents", "hours_of": "exp4", "share": 0.5}}
    study = {"corpus": "sample", "settings": quick, "baselines": ["exp4"], "arms": arms}
    (tmp_path / "dvc.yaml").write_text(yaml.safe_dump(stages))
    (tmp_path / "params.yaml").write_text(yaml.safe_dump({"small": study}, sort_keys=False))
    (tmp_path / "data").mkdir()
    dvc(tmp_path, "init", "--no-scm")
    dvc(tmp_path, "config", "core.check_update", "false")
    command = [BIN / "corefloop", "study", "run", "small"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as killed:
        assert any("session 1: dev F1" in line for line in killed.stderr)
        killed.kill()
    dvc(tmp_path, "repro")

    exp4, half = csv.DictReader((tmp_path / "results/runs.csv").read_text().splitlines())
    test_f1 = outcome(finished, "exp4")[-1][2]["test_f1"]
    assert float(exp4["test_f1"]) == pytest.approx(test_f1, abs=1e-3)
    assert 0.4 < float(half["annotator_hours"]) / float(exp4["annotator_hours"]) <= 0.5
    assert re.search(
        r"\| half .*\(.* to .*\)", (tmp_path / "results/summaries/small.md").read_text()
    )
    assert "test_f1" in dvc(tmp_path, "metrics", "show")
    assert len(json.loads(dvc(tmp_path, "plots", "show", "--json"))["data"]) == 2
    assert "Ran 0 of 2" in corefloop("study", "run", "small", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("arm", "remedy"),
    [
        ({"mine": {}}, "Name one with `like`"),
        ({"exp0": {"seed": [0]}}, "Did you mean 'seeds'"),
        ({"best": {"hours_of": "exp0"}}, "an arm above it"),
        ({"exp0": {"settings": {"schedule": {"hours": -1}}}}, "schedule.hours"),
    ],
)
def test_a_bad_grid_is_refused_before_anything_runs(tmp_path, arm, remedy):
    (path := tmp_path / "params.yaml").write_text(
        yaml.dump({"s": {"corpus": "sample", "arms": arm}})
    )
    with pytest.raises(CorefloopError, match=rf"params\.yaml.*{remedy}"):
        list(grid.cells("s", grid.read_studies(path)["s"], path))


def test_the_fetched_corpora_have_the_hash_in_data_dvc(test_data, tmp_path):
    corefloop("study", "fetch", "--from", test_data / "corpora", cwd=tmp_path)
    dvc(tmp_path, "init", "--no-scm")
    dvc(tmp_path, "config", "core.check_update", "false")
    dvc(tmp_path, "add", "data")
    assert (tmp_path / "data.dvc").read_text() == (CHECKOUT / "data.dvc").read_text()


read_corpus = cache(corpora.read)


@pytest.mark.parametrize("name", list(grid.read_studies(CHECKOUT / "params.yaml")))
def test_the_published_records_are_current_until_the_version_changes(test_data, name, monkeypatch):
    folders = StudyFolders(CHECKOUT)
    cells = list(grid.cells(name, grid.read_studies(folders.params)[name], folders.params))
    corpus = read_corpus(test_data / "corpora", cells[0].corpus)
    assert [cell for cell in cells if running.due_job(folders, cell, corpus)] == []
    monkeypatch.setattr(records, "RESULTS_VERSION", records.RESULTS_VERSION + 1)
    assert running.due_job(folders, cells[0], corpus)


def test_a_record_is_out_of_date_under_other_settings_or_data():
    folders = StudyFolders(CHECKOUT)
    cell = next(grid.cells("paper", grid.read_studies(folders.params)["paper"], folders.params))
    record = records.read_record(folders.results, cell)
    digest = json.loads((folders.results / "corpora.json").read_text())[cell.corpus]["sha256"]
    other = replace(cell, settings=cell.settings.model_copy(update={"selector": "random"}))
    assert record.is_current(cell, digest)
    assert not record.is_current(other, digest)
    assert not record.is_current(cell, "another corpus")


def test_the_published_tables_follow_from_the_records(tmp_path):
    shutil.copy(CHECKOUT / "params.yaml", tmp_path)
    shutil.copytree(CHECKOUT / "results/runs", tmp_path / "results/runs")
    publishing.publish(StudyFolders(tmp_path))
    for path in (tmp_path / "results").rglob("*"):
        if path.suffix in (".csv", ".md"):
            assert path.read_text() == (CHECKOUT / path.relative_to(tmp_path)).read_text()


def test_the_report_has_the_papers_table_and_figures_and_is_in_mlflow(finished, tmp_path):
    workspace = copy_workspace(finished.root, tmp_path / "copy")
    corefloop("report", "-w", workspace.root)
    page = (workspace.root / "report.html").read_text()
    assert page.count("<svg") == 3
    assert "<td>1.41</td><td>57.37</td>" in page
    client = tracking_store.connect(workspace)
    [run] = client.search_runs([client.get_experiment_by_name(tracking.REPORTS).experiment_id])
    assert Path(client.download_artifacts(run.info.run_id, "report.html")).read_text() == page


def test_ontonotes_gets_the_papers_schedule(tmp_path):
    """On a stand-in with the release's folders and number of training documents."""
    entity = ((Span(0, 1), Span(2, 3)),)
    for folder, count in (("train", 2802), ("development", 2), ("test", 2)):
        documents = [
            Document(f"{folder}/{n}", (("Ana", f"{folder}{n}", "her"),), clusters=entity)
            for n in range(count)
        ]
        (english := tmp_path / folder / "data/english/annotations").mkdir(parents=True)
        write_documents(documents, english / "a.conll")
        (english / "a.conll").rename(english / "a.v4_gold_conll")
    workspace = create_workspace(tmp_path / "w", load_corpus("ontonotes", tmp_path))
    plan = simulated_plan(workspace, load_experiment(workspace, "exp0").schedule, 0)
    assert [len(plan.seed), *map(len, plan.batches)] == [700, *[280] * 7, 142]
    assert (
        len(simulated_plan(workspace, load_experiment(workspace, "full").schedule, 0).seed) == 2802
    )


def test_the_docs_quote_the_published_tables():
    summaries = (CHECKOUT / "results/summaries").glob("*.md")
    published = {row for path in summaries for row in path.read_text().splitlines()}
    text = (CHECKOUT / "docs/paper.md").read_text()
    tables = re.findall(r"^\| Experiment \|.*\n(?:\|.*\n)+", text, re.MULTILINE)
    assert tables
    assert set("".join(tables).splitlines()) <= published


def test_a_subset_can_be_chosen_by_ids(sample):
    chosen = corpora.subset_of(sample, grid.Subset(train=3, ids=("contract", "news"))).splits
    assert [len(chosen[split]) for split in ("train", "dev", "test")] == [3, 4, 4]
    assert all("contract" in d.id or "news" in d.id for split in chosen.values() for d in split)
    with pytest.raises(CorefloopError, match=r"No train document.*poem.*subset\.ids"):
        corpora.subset_of(sample, grid.Subset(ids=("poem",)))
