import subprocess
from pathlib import Path

import numpy as np
import pytest

from corefloop.annotation.example import Example
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document
from corefloop.model import allennlp
from corefloop.model.allennlp.resolver import environment
from corefloop.model.resolver import load_resolver, new_resolver
from corefloop.model.settings import ModelSettings
from corefloop_pipelines.admin.creation import create_workspace, load_corpus
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs.records import chosen_run
from helpers import add, advance

pytestmark = pytest.mark.slow


def needs_allennlp(test):
    reason = "AllenNLP's environment is absent: `make allennlp`"
    skipped = pytest.mark.skipif(not environment().exists(), reason=reason)
    return pytest.mark.environment(skipped(test))


@pytest.fixture
def openings(sample):
    """Three sentences of each document: AllenNLP is slow."""

    def opening(document):
        end = document.sentence_spans[2].end
        clusters = [[span for span in c if span.end <= end] for c in document.clusters]
        return Document(document.id, document.sentences[:3], clusters=clusters)

    return list(map(opening, sample.splits["train"]))


def test_without_the_environment_the_error_says_how_to_build_it(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFLOOP_ALLENNLP", str(tmp_path))
    with pytest.raises(CorefloopError, match="make allennlp"):
        new_resolver(ModelSettings(preset="allennlp"), False)


@needs_allennlp
def test_a_session_runs_with_it_and_registers_its_versions(openings, tmp_path, caplog):
    workspace = create_workspace(tmp_path / "w", load_corpus("none"))
    workspace.settings_file.write_text("model: {preset: allennlp}\nstopping: {max_epochs: 1}\n")
    add(workspace, openings[:4])
    add(workspace, openings[4:5], "dev")
    assert advance(workspace, "exp4") == ["session 0", "session 1"]
    assert "learns its embeddings" in caplog.text
    assert chosen_run(workspace, "exp4").sessions[1].measures["queries"] > 0
    resolver = Registry(workspace, "exp4").load(2)
    assert (resolver.settings.preset, resolver.steps) == ("allennlp", 3)
    assert resolver.score(openings[5]).spans


@needs_allennlp
def test_it_takes_a_glove_file_and_is_the_same_after_loading(openings, tmp_path):
    from safetensors.numpy import load_file

    (tmp_path / "glove.txt").write_text("the 0.5 0.25 1\nshe -1 0 2\n")
    settings = ModelSettings(preset="allennlp", glove=str(tmp_path / "glove.txt"))
    resolver = new_resolver(settings, False)
    next(resolver.epochs([Example(openings[0])], seed=0))
    resolver.save(tmp_path)
    table = load_file(tmp_path / "allennlp.safetensors")[
        "_text_field_embedder.token_embedder_tokens.weight"
    ]
    assert [0.5, 0.25, 1] in table.tolist()
    assert np.allclose(
        load_resolver(tmp_path, quantised=False).score(openings[1]).links,
        resolver.score(openings[1]).links,
    )


@needs_allennlp
def test_it_takes_a_step_for_each_part_of_a_document(sample):
    example = Example(sample.splits["train"][0])
    resolver = new_resolver(ModelSettings(preset="allennlp", optimiser={"part_tokens": 60}), False)
    next(resolver.epochs([example], seed=0))
    assert resolver.steps == len(example.parts(60)) > 1


AGAINST_ALLENNLP = """
import runpy, sys, torch
script = runpy.run_path(sys.argv[1])
text = [[str(n * m % 37) for n in range(15)] for m in range(18)]  # More spans than candidates.
worker = script["Worker"]()
worker.create([text], None, 0)
model, tensors = worker.model, worker._tensors(script["instance"](text, [[[0, 0], [17, 18]]]))

def loss_and_gradient():
    torch.manual_seed(0)
    model.zero_grad()
    loss = model.train()(**tensors)["loss"]
    loss.backward()
    return loss, torch.cat([weight.grad.flatten() for weight in model.parameters()])

our_loss, ours = loss_and_gradient()
del type(model)._compute_coreference_scores
their_loss, theirs = loss_and_gradient()
print(float(abs(our_loss / their_loss - 1)), float((ours - theirs).norm() / theirs.norm()))
"""


@needs_allennlp
def test_the_quicker_pair_scores_give_allennlps_own_loss_and_gradient():
    worker = Path(allennlp.__file__).with_name("worker.py")
    command = [environment() / "bin" / "python", "-I", "-c", AGAINST_ALLENNLP, worker]
    loss, gradient = map(float, subprocess.check_output(command).split())
    assert loss < 1e-5
    assert gradient < 1e-3
