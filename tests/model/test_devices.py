"""The GPU's path, as far as a machine without one can show it."""

import os
from itertools import islice

import pytest
import torch
from safetensors.torch import load_file

from corefloop.annotation.example import Example
from corefloop.common.errors import CorefloopError
from corefloop.model.resolver import (
    continued_resolver,
    has_tuned_encoder,
    load_resolver,
    new_resolver,
    read_description,
)
from corefloop.model.settings import ModelSettings
from corefloop.model.span_ranker import devices
from corefloop.model.span_ranker.antecedents import weighted_sums
from corefloop.model.span_ranker.devices import chosen_device, why_gpu_is_unusable

WEIGHT = "encoder.layer.0.output.dense.weight"


def test_the_settings_decide_whether_a_loaded_encoder_is_tuned(tiny_model, sample, tmp_path):
    """As when a model that was trained on a CPU goes on on a GPU, and then on a CPU again."""
    examples, weights = [Example(sample.splits["train"][0])], []
    for number, fine_tune in enumerate(["never", "always", "never"]):
        settings = ModelSettings(**tiny_model | {"optimiser": {"fine_tune": fine_tune}})
        if number:
            resolver = continued_resolver(tmp_path / str(number - 1), settings, False)
        else:
            resolver = new_resolver(settings, False)
        list(islice(resolver.epochs(examples, 0), 2))
        (folder := tmp_path / str(number)).mkdir()
        resolver.save(folder)
        assert has_tuned_encoder(folder) == bool(number)
        encoder = folder / "encoder" if number else settings.encoder.name
        weights.append(load_file(f"{encoder}/model.safetensors")[WEIGHT])
    assert not torch.equal(weights[0], weights[1])
    assert torch.equal(weights[1], weights[2])


def test_off_the_cpu_the_coarse_score_needs_no_outer_product():
    class Elsewhere(torch.Tensor):
        is_cpu = False

    values, weights = torch.rand(3, 4, 5, requires_grad=True), torch.rand(3, 5)
    summed = weighted_sums(values.as_subclass(Elsewhere), weights)
    assert torch.allclose(summed, weighted_sums(values, weights))
    with torch.profiler.profile() as profile:
        summed.sum().backward()
    operations = {event.name for event in profile.events()}
    assert "aten::mul" in operations and "aten::bmm" not in operations


@pytest.mark.parametrize(
    ("cuda", "visible", "cause"),
    [(None, "0", "without CUDA"), ("13.0", "", "hides it"), ("13.0", "0", "Upgrade the driver")],
)
def test_it_says_why_a_gpu_is_not_used(cuda, visible, cause, tmp_path, monkeypatch):
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'Tesla T4, 535.1'\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.version, "cuda", cuda)
    said = why_gpu_is_unusable()
    assert "(Tesla T4, driver 535.1) is not used" in said and cause in said


def test_a_new_model_keeps_the_commit_of_its_encoder(tmp_path):
    settings = ModelSettings()
    new_resolver(settings, False).save(tmp_path)
    saved = read_description(tmp_path)[0]
    assert len(saved.encoder.revision) == 40
    assert settings.can_continue(saved)


@pytest.mark.parametrize(
    ("capability", "built", "device"),
    [
        ((7, 0), "sm_75 sm_80 compute_120", "cpu"),
        ((6, 1), "sm_75 sm_80", "cpu"),
        ((12, 0), "sm_80 sm_90a", "cpu"),
        ((8, 9), "sm_75 sm_86", "cuda"),
        ((12, 0), "sm_80 compute_90", "cuda"),
    ],
)
def test_a_gpu_that_torch_has_no_code_for_is_not_chosen(capability, built, device, monkeypatch):
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "Some GPU")
    monkeypatch.setattr(torch.cuda, "get_arch_list", built.split)
    assert chosen_device("auto") == device
    assert ("its compute capability is" in str(why_gpu_is_unusable())) == (device == "cpu")


def test_a_full_gpu_is_not_called_a_damaged_file(tiny_model, tmp_path, monkeypatch):
    def move(module, device):
        if device == "cuda":
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return module

    new_resolver(ModelSettings(**tiny_model), False).save(tmp_path)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)
    monkeypatch.setattr(devices, "_why_unsupported", lambda: None)
    monkeypatch.setattr(torch.nn.Module, "to", move)
    with pytest.raises(CorefloopError, match=r"cannot be put on the GPU \(CUDA out of memory"):
        load_resolver(tmp_path, device="auto")


@pytest.mark.parametrize(("asked", "expected"), [(None, [2]), ("64", [])])
def test_threads_keep_to_a_containers_quota(asked, expected, monkeypatch):
    set_to = []
    monkeypatch.setenv("OMP_NUM_THREADS", asked) if asked else monkeypatch.delenv("OMP_NUM_THREADS")
    monkeypatch.setattr(devices, "usable_cores", lambda: 2)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 64)
    monkeypatch.setattr(torch, "set_num_threads", set_to.append)
    devices.limit_threads()
    assert set_to == expected
