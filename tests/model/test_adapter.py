"""A model whose frozen encoder has an adapter."""

import shutil

import peft
import pytest
import torch

from corefloop.common.errors import CorefloopError
from corefloop.model.resolver import load_resolver
from corefloop.model.settings import EncoderSettings
from corefloop.model.span_ranker.adapter import Adapter
from corefloop.model.span_ranker.encoder import Encoder
from corefloop.model.starter import STARTERS

WORDS = ["She", "signed", "the", "lease", "."]


def test_merging_gives_the_vectors_that_peft_gives(tiny_encoder, tmp_path):
    settings = EncoderSettings(name=str(tiny_encoder), layers=(2,))
    theirs, ours = Encoder(settings).eval(), Encoder(settings).eval()
    config = peft.LoraConfig(
        r=4, lora_alpha=12, target_modules=["query", "dense"], init_lora_weights=False
    )
    peft.get_peft_model(theirs.transformer, config).save_pretrained(
        tmp_path, save_embedding_layers=False
    )
    assert not torch.allclose(ours(WORDS), theirs.eval()(WORDS), atol=1e-2)
    Adapter.read(tmp_path).merge_into(ours.transformer)
    assert torch.allclose(ours(WORDS), theirs(WORDS), atol=1e-4)


def test_a_saved_model_has_its_own_copy_which_is_checked(tmp_path, sample):
    source, saved = shutil.copytree(STARTERS["fast"], tmp_path / "starter"), tmp_path / "saved"
    model, document = load_resolver(source, quantised=False), sample.splits["dev"][0]
    shutil.rmtree(source)
    saved.mkdir()
    model.save(saved)
    again = load_resolver(saved, quantised=False)
    assert (again.score(document).links == model.score(document).links).all()

    weights = saved / "adapter/adapter_model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-1])
    with pytest.raises(CorefloopError, match="adapter is damaged"):
        load_resolver(saved)
