from random import Random

import pytest
import torch

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document
from corefloop.model.span_ranker.vector_cache import VectorCache

VECTORS = torch.ones(1, 1, 50_000, dtype=torch.float16)  # 100 kB
TEXTS = [Document(str(number), ((str(number),),)) for number in range(8)]


@pytest.fixture(autouse=True)
def room_for_five(monkeypatch):
    monkeypatch.setenv("COREFLOOP_CACHE_GB", "0.00055")


def misses(cache, documents):
    missed = []
    for document in documents:
        if cache.read(document) is None:
            cache.write(document, VECTORS)
            missed.append(document.id)
    return missed


def test_epochs_over_more_than_the_bound_keep_what_fits(tmp_path):
    cache = VectorCache(tmp_path / "encoder")
    misses(cache, TEXTS)
    for seed in range(3):
        assert sorted(misses(cache, Random(seed).sample(TEXTS, 8))) == ["5", "6", "7"]
    assert len(list(tmp_path.glob("*/*"))) == 5


def test_the_longest_unused_make_room_whatever_their_encoder(tmp_path):
    (model := tmp_path / "models" / "1" / "network.safetensors").parent.mkdir(parents=True)
    model.touch()
    old = VectorCache(tmp_path / "old")
    misses(old, [*TEXTS[:5], TEXTS[0]])
    new = VectorCache(tmp_path / "new")
    assert misses(new, TEXTS[:2] * 2) == ["0", "1"]
    assert [text.id for text in TEXTS if old.read(text) is not None] == ["0", "3", "4"]
    assert model.exists()


@pytest.mark.parametrize("given", ["5GB", "-1", "nan"])
def test_a_bound_that_is_no_size_is_refused(given, tmp_path, monkeypatch):
    monkeypatch.setenv("COREFLOOP_CACHE_GB", given)
    with pytest.raises(CorefloopError, match="COREFLOOP_CACHE_GB"):
        VectorCache(tmp_path)
