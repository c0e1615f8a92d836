import json
import re
import shutil
import subprocess
import sys
import threading

import pytest

import corefloop
from corefloop import CorefloopError, Mention
from corefloop.annotation.example import Example
from corefloop.model.resolver import new_resolver
from corefloop.model.settings import ModelSettings
from corefloop_pipelines.integrations.mlflow.registry import Registry
from helpers import CHECKOUT, advance, copy_workspace

LEASE = "Mara Quill signed the lease. She read it twice."
TOOLS = {"bentoml", "dask", "dvc", "great_expectations", "mlflow", "prefect", "sqlalchemy"}


def test_a_text_gives_its_entities_and_its_resolved_text(exported):
    result = corefloop.load(str(exported)).predict(f"😀 {LEASE}")
    assert result.clusters == [
        [Mention(2, 12, "Mara Quill", 1, 3), Mention(31, 34, "She", 7, 8)],
        [Mention(20, 29, "the lease", 4, 6), Mention(40, 42, "it", 9, 10)],
    ]
    resolved = "😀 Mara Quill signed the lease. Mara Quill read the lease twice."
    assert result.resolve(min_confidence=0) == resolved
    assert result.resolve(min_confidence=1) == result.text


def test_a_page_shows_doubtful_mentions_and_json_has_every_figure(exported, sample, tmp_path):
    result = corefloop.load(exported).predict(sample.splits["dev"][0])
    for name in ("out.html", "out.jsonl"):
        corefloop.write(result, tmp_path / name)
    chances = [[mention.confidence for mention in entity] for entity in result.clusters]
    doubts = [chance < 0.8 for entity in chances for chance in entity]
    marks = re.findall('<mark id="[^"]*" class="doubtful"', (tmp_path / "out.html").read_text())
    assert 0 < len(marks) == sum(doubts) < len(doubts)
    record = json.loads((tmp_path / "out.jsonl").read_text())
    assert (record["confidences"], record["resolved_text"]) == (chances, result.resolved_text)
    assert corefloop.read(tmp_path / "out.jsonl") == [result.document]


def test_documents_scored_side_by_side_keep_their_order_and_speakers(exported, sample):
    import torch

    model, documents = corefloop.load(exported), sample.splits["train"][:20]
    score, seen, before = model.resolver.score, {}, torch.get_num_threads()

    def noting(document):
        seen[document.id] = document.speakers, threading.current_thread(), torch.get_num_threads()
        return score(document)

    expected = list(map(model.predict, documents))
    model.resolver.score = noting
    torch.set_num_threads(2)
    try:
        assert model.predict(documents) == expected
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(before)
    speakers, threads, counts = zip(*(seen[document.id] for document in documents), strict=True)
    assert list(speakers) == [document.speakers for document in documents]
    assert any(speakers)
    assert (len(set(threads)), set(counts)) == (2, {1})


def test_several_texts_give_a_list_in_their_order(exported):
    model = corefloop.load(exported)
    results = model.predict(text for text in ("", LEASE, " \n"))
    assert [result.text for result in results] == ["", LEASE, " \n"]
    assert [result.clusters for result in results] == [[], model.predict(LEASE).clusters, []]
    assert model.predict([]) == []


@pytest.mark.parametrize("given", [None, b"text", {"id": "text"}, ["text", 3], [["a", "b"]]])
def test_what_is_no_text_is_refused(exported, given):
    with pytest.raises(TypeError, match="Give a str"):
        corefloop.load(exported).predict(given)


def test_documents_are_read_resolved_written_and_scored(exported, sample, tmp_path):
    corefloop.write(sample.splits["dev"], tmp_path / "key.jsonl")
    key = corefloop.read(tmp_path / "key.jsonl")
    assert key == sample.splits["dev"]
    results = corefloop.load(exported).predict(key)
    corefloop.write(results, str(tmp_path / "response.jsonl"))
    scores = corefloop.score(key, results[::-1])
    assert scores == corefloop.score(tmp_path / "key.jsonl", str(tmp_path / "response.jsonl"))
    assert 20 < scores.conll_f1 < 80
    assert corefloop.score(key[0], key[0]).conll_f1 == 100
    with pytest.raises(CorefloopError, match="The response lacks"):
        corefloop.score(key, results[1:])


def test_what_a_format_cannot_hold_is_told(sample, tmp_path):
    (tmp_path / "a.txt").write_text(LEASE)
    (tmp_path / "picture.png").write_bytes(b"\x89PNG")
    with pytest.warns(UserWarning, match="passed over"):
        assert len(corefloop.read(tmp_path)) == 1


def test_a_workspace_gives_the_champion_that_the_registry_names(
    rule_model, rule_workspace, tmp_path
):
    workspace = copy_workspace(rule_workspace, tmp_path / "moved 100%")
    live = corefloop.load(workspace.root).resolver.state  # Before MLflow has seen it here.
    advance(workspace, "exp0", seed=3)
    registry = Registry(workspace, "exp0")
    assert corefloop.load(workspace.root).resolver.state == live
    for version in (1, 2):
        registry.promote(version)
        loaded = corefloop.load(workspace.root, experiment="exp0").resolver
        assert loaded.state == registry.load(version).state != live
    with pytest.raises(CorefloopError, match="corefloop run exp4"):
        corefloop.load(workspace.root, experiment="exp4")
    (workspace.root / "team.yaml").write_text("mlflow: postgresql://127.0.0.1/mlflow")
    with pytest.raises(CorefloopError, match="corefloop model export"):
        corefloop.load(workspace.root)


def test_a_path_without_a_model_is_named(sample_workspace, tmp_path):
    for path, said in {
        tmp_path: "holds neither",
        tmp_path / "absent": "is no folder",
        sample_workspace: "has no model yet",
    }.items():
        with pytest.raises(CorefloopError, match=f"{re.escape(str(path))} .*{said}"):
            corefloop.load(path)


def test_a_damaged_model_is_named(tiny_model, sample, tmp_path):
    resolver = new_resolver(ModelSettings(**tiny_model), singletons=False)
    next(resolver.epochs([Example(sample.splits["train"][0])], 0))
    (whole := tmp_path / "whole").mkdir()
    resolver.save(whole)
    described = json.loads((whole / "resolver.json").read_text())
    described["settings"]["network"]["hidden"] *= 2
    damages = [
        ("resolver.json", text) for text in ("", "[]", '{"format": 1}', json.dumps(described))
    ]
    for name, content in [*damages, ("network.safetensors", "cut"), ("network.safetensors", None)]:
        path = shutil.copytree(whole, tmp_path / "damaged", dirs_exist_ok=True) / name
        path.unlink() if content is None else path.write_text(content)
        with pytest.raises(CorefloopError, match=r"damaged.*Restore it"):
            corefloop.load(path.parent)


def test_the_examples_in_the_docs_run_without_any_mlops_tool(sample, tmp_path):
    examples = re.findall(
        "```python\n(.*?)```", (CHECKOUT / "docs/python.md").read_text(), re.DOTALL
    )
    corefloop.write(sample.splits["dev"][:2], tmp_path / "gold.jsonl")
    script = "\n".join([*examples, f"import sys; print(*sys.modules.keys() & {TOOLS}, end='.')"])
    options = {"cwd": tmp_path, "text": True}
    said = subprocess.check_output([sys.executable, "-c", script], **options).splitlines()
    promised = re.findall(r"^# (.*)", "".join(examples), re.MULTILINE)
    assert len(promised) > 3
    assert [line for line in said if line in promised] == promised
    assert said[-1] == "."
