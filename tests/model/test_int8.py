"""The encoder under ONNX Runtime, against the same one under transformers."""

import json
import os
import pickle
import shutil
import subprocess
import sys

import pytest
import torch
from safetensors.torch import save

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document
from corefloop.model.settings import EncoderSettings, ModelSettings
from corefloop.model.span_ranker.adapter import Adapter
from corefloop.model.span_ranker.int8 import encoder as int8
from corefloop.model.span_ranker.word_vectors import FrozenVectors, _frozen_encoder

ODD = ("<s>", "[SEP]", "<pad>", "\u200b", "Zoë", "東京", "x" * 300)


@pytest.fixture(scope="module")
def document(sample):
    return Document("a", (sample.splits["train"][0].tokens[:270], ODD))


@pytest.fixture
def tiny(tiny_model):
    return EncoderSettings(**tiny_model["encoder"], precision="int8")


def frozen(settings, precision="int8", adapter=None):
    settings = settings.model_copy(update={"precision": precision})
    return FrozenVectors(settings, "cpu", None, None, adapter=adapter)


def error(vectors, exact):
    """In standard deviations of each dimension, which is how the network sees it."""
    return ((vectors - exact).float() / exact.float().std(dim=0)).square().mean().sqrt()


def adapter_of(width):
    torch.manual_seed(0)
    name = "base_model.model.encoder.layer.0.attention.output.dense.lora_{}.weight"
    weights = {name.format("A"): torch.randn(4, width), name.format("B"): torch.randn(width, 4)}
    return Adapter("ours", json.dumps({"r": 4, "lora_alpha": 2}).encode(), save(weights))


@pytest.mark.parametrize("preset", ["fast", "accurate"])
def test_a_published_encoder_keeps_its_digest_and_nearly_its_vectors(preset, document):
    """Without smoothing, RoBERTa's error is twice the bound."""
    settings = ModelSettings(preset=preset, encoder={"layers": (0, 3)}).encoder
    exact, quick = frozen(settings, "float32"), frozen(settings)
    assert isinstance(quick.encoder, int8.Int8Encoder)
    assert quick.digest == exact.digest
    assert quick.encoder._pieces(document.tokens) == exact.encoder._pieces(document.tokens)
    assert 0 < error(quick(document)[:, 1], exact(document)[:, 1]) < 0.08


@pytest.mark.parametrize(("precision", "bits"), [("bfloat16", 8), ("int8", 8), ("int8", 7)])
def test_fewer_bits_give_nearly_the_adapted_vectors(precision, bits, tiny, document, monkeypatch):
    monkeypatch.setattr(int8, "weight_bits", lambda: bits)
    _frozen_encoder.cache_clear()
    adapter = adapter_of(32)
    exact = frozen(tiny, "float32", adapter)(document)
    assert 0 < error(frozen(tiny, precision, adapter)(document), exact) < 0.1
    assert error(frozen(tiny, precision)(document), exact) > 0.2
    _frozen_encoder.cache_clear()


def test_threads_and_pickling_change_nothing(tiny, document, monkeypatch):
    vectors = frozen(tiny)
    alone = vectors(document)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)
    assert torch.equal(pickle.loads(pickle.dumps(vectors))(document), alone)


@pytest.mark.parametrize(
    ("settings", "precision"),
    [
        ({"preset": "accurate", "rules": True}, "int8"),
        ({"preset": "accurate", "rules": True, "encoder": {"precision": "float32"}}, "float32"),
        ({"preset": "accurate", "rules": True, "language": "nl"}, "auto"),
        ({"preset": "accurate"}, "auto"),
        ({"preset": "fast", "rules": True}, "auto"),
    ],
)
def test_a_workspace_runs_only_roberta_in_int8(settings, precision):
    assert ModelSettings(**settings).frozen_encoder(is_cached=True).precision == precision


def test_another_design_runs_exactly_and_says_so(tiny, document, tmp_path, caplog):
    config = shutil.copytree(tiny.name, tmp_path / "relu") / "config.json"
    config.write_text(config.read_text().replace('"gelu"', '"relu"'))
    settings = tiny.model_copy(update={"name": str(config.parent)})
    assert torch.equal(frozen(settings)(document), frozen(settings, "float32")(document))
    assert "runs in float32" in caplog.text


@pytest.mark.parametrize("precision", ["int8", "float32"])
@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json"])
def test_a_file_that_was_cut_short_is_explained(name, precision, tiny, tmp_path):
    file = shutil.copytree(tiny.name, tmp_path / "cut") / name
    os.truncate(file, file.stat().st_size // 2)
    with pytest.raises(CorefloopError, match=f"in {file.parent} is damaged or cut short"):
        frozen(tiny.model_copy(update={"name": str(file.parent)}), precision)


def test_it_imports_no_transformers_and_writes_nothing_at_home(tiny, tmp_path):
    """With its telemetry on, ONNX Runtime keeps an identifier of the machine there."""
    script = f"""
import sys
from corefloop.model.settings import EncoderSettings
from corefloop.model.span_ranker.word_vectors import FrozenVectors
FrozenVectors({tiny!r}, "cpu", None, None).encoder(["She", "left"])
import os
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
assert "onnxruntime" in sys.modules and "transformers" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], env={"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.iterdir())
