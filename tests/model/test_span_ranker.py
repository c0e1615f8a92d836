import json
import shutil
from itertools import chain, islice, pairwise

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file

from corefloop.annotation.decoding import decode
from corefloop.annotation.example import Example
from corefloop.common.errors import CorefloopError
from corefloop.common.settings import merged
from corefloop.corpus.document import Document, Span
from corefloop.model.judging import ByF1, evaluate_resolver
from corefloop.model.resolver import load_resolver, new_resolver
from corefloop.model.settings import ModelSettings, Stopping
from corefloop.model.span_ranker import word_vectors
from corefloop.model.span_ranker.encoder import Encoder
from corefloop.model.span_ranker.windows import plan_windows
from corefloop.model.training import TrainingPlan, train
from corefloop.model.wordings import Habits, name_of, wording_of
from house_rules import uses


@pytest.fixture(scope="module")
def documents(sample):
    return sample.splits["train"][:2]


@pytest.fixture(scope="module")
def trained(tiny_model):
    def make(examples, epochs=2, cache=None, singletons=False, seed=0, **changes):
        resolver = new_resolver(ModelSettings(**merged(tiny_model, changes)), singletons, cache)
        examples = [Example(e) if isinstance(e, Document) else e for e in examples]
        resolver.losses = list(islice(resolver.epochs(examples, seed), epochs))
        return resolver

    return make


def same(one, other, tolerance=0):
    return one.spans == other.spans and np.allclose(one.links, other.links, rtol=0, atol=tolerance)


def test_it_overfits_a_tiny_set_and_is_the_same_after_loading(trained, documents, tmp_path):
    resolver = trained(documents, 100)
    assert evaluate_resolver(resolver, documents).conll_f1 > 90
    resolver.save(tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}
    assert same(
        load_resolver(tmp_path, quantised=False).score(documents[0]), resolver.score(documents[0])
    )


def test_it_learns_singletons_where_the_scheme_has_them(trained, documents):
    first, *rest = documents[0].clusters
    document = documents[0].labelled((first, *(cluster[:1] for cluster in rest)))
    found = decode(trained([document], 150, singletons=True).score(document))
    assert len({cluster[:1] for cluster in rest} & set(found)) >= 0.8 * len(rest)


def test_every_weight_is_trained(trained, documents):
    early, late = (trained(documents, n, optimiser={"weight_decay": 0}) for n in (1, 3))
    before = dict(early.network.named_parameters())
    assert [
        n for n, weight in late.network.named_parameters() if torch.equal(weight, before[n])
    ] == []


def test_the_seed_decides_the_model(trained, documents):
    one, again, other = (trained(documents, seed=seed).score(documents[0]) for seed in (0, 0, 1))
    assert same(one, again)
    assert not same(one, other)


def test_labels_do_not_reach_the_scores(trained, documents):
    resolver = trained(documents)
    assert same(resolver.score(documents[0]), resolver.score(documents[0].unlabelled()))


def test_only_trusted_labels_add_to_the_loss(trained, documents):
    def loss(**trust):
        return trained([Example(documents[0], **trust)], 1).losses[0]

    assert loss(default_weight=0) == 0
    assert 0 < loss(default_weight=0, reviewed=(Span(0, 50),)) < loss()
    assert loss(default_weight=0, reviewed=(Span(0, len(documents[0])),)) == pytest.approx(loss())


def test_training_ends_with_the_best_epoch(tiny_model, documents, sample):
    stopping, dev = Stopping(patience=2, max_epochs=200, min_steps=30), sample.splits["dev"][:2]
    examples = list(map(Example, documents))
    resolver, outcome = train(
        TrainingPlan(ModelSettings(**tiny_model), examples, stopping, judge=ByF1(dev)), 0
    )
    assert 15 < len(outcome.epochs) < 200
    assert evaluate_resolver(resolver, dev).conll_f1 == max(e.dev_f1 for e in outcome.epochs)


@given(st.integers(1, 3000), st.integers(14, 510), st.integers(0, 200))
def test_windows_keep_every_piece_once(length, room, context):
    windows = plan_windows(length, room, context)
    assert (windows[0].keep_start, windows[-1].keep_end) == (0, length)
    assert all(one.keep_end == other.keep_start for one, other in pairwise(windows))
    assert all(0 <= w.start <= w.keep_start < w.keep_end <= w.end <= length for w in windows)
    assert len(sizes := {w.end - w.start for w in windows}) == 1
    assert max(sizes) <= room


def test_a_far_longer_document_is_trained_on_and_linked_end_to_end(trained, sample):
    named = ("Mara", "Quill", "signed", ".")
    filler = [sentence for d in sample.splits["train"][:16] for sentence in d.sentences]
    long = Document("long", (named, *filler, named))
    ends = (Span(0, 2), Span(len(long) - 4, len(long) - 2))
    resolver = trained([long.labelled((ends,))], 40, network={"reach": 64})
    assert resolver.steps == 40
    assert ends in decode(resolver.score(long))


@pytest.mark.parametrize("words", [["Hello"], ["\u200b", "😀"], ["[SEP]", "x" * 5000, "\ud83d"]])
def test_odd_and_tiny_documents_are_scored(trained, documents, words):
    scores = trained(documents, 1).score(Document("odd", (tuple(words),)))
    assert len(set(scores.spans)) == len(scores.spans) > 0
    assert np.isfinite(scores.links).all()


def test_a_damaged_cache_is_rebuilt(trained, documents, tmp_path):
    resolver = trained(documents, cache=tmp_path)
    before, files = resolver.score(documents[0]), list(tmp_path.rglob("*.safetensors"))
    assert len(files) == len(documents)
    for file in files:
        file.write_bytes(file.read_bytes()[:200])
    assert same(resolver.score(documents[0]), before)
    assert max(file.stat().st_size for file in files) > 200


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def test_a_model_fine_tuned_in_mixed_precision_loads_on_a_cpu(
    device, trained, documents, sample, tiny_encoder, tmp_path, monkeypatch
):
    when = "always" if device == "cpu" else "on_gpu"
    tuning = {"fine_tune": when, "mixed_precision": when, "encoder_learning_rate": 1e-3}
    long = Document(
        "long",
        sum((d.sentences for d in sample.splits["train"][:4]), ()) * 5,  # It is recomputed.
        clusters=documents[0].clusters,
    )
    resolver = trained([documents[1], long], 8, device=device, optimiser=tuning)
    assert resolver.losses[-1] < resolver.losses[0]
    resolver.save(tmp_path)
    original, tuned = (
        load_file(f / "model.safetensors") for f in (tiny_encoder, tmp_path / "encoder")
    )
    name = "encoder.layer.0.output.dense.weight"
    assert not torch.equal(original[name], tuned[name])
    assert json.loads((tmp_path / "resolver.json").read_text())["trained_on"] == device

    expected = resolver.score(documents[0])
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    loaded = load_resolver(tmp_path, quantised=False)
    assert loaded.device == "cpu"
    assert len(set(loaded.score(documents[0]).spans) & set(expected.spans)) > 0.8 * len(
        expected.spans
    )


def test_a_model_whose_settings_name_a_gpu_loads_without_one(
    trained, documents, tmp_path, monkeypatch
):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    trained(documents, 1).save(tmp_path)
    description = tmp_path / "resolver.json"
    description.write_text(description.read_text().replace('"cpu"', '"cuda"'))
    assert load_resolver(tmp_path, quantised=False).score(documents[0]).spans
    with pytest.raises(CorefloopError, match="finds no GPU"):
        trained(documents, device="cuda")


def test_an_encoder_that_has_changed_is_refused(trained, documents, tiny_encoder, tmp_path):
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    trained(documents, 1, encoder={"name": str(encoder)}).save(tmp_path)
    weights = load_file(encoder / "model.safetensors")
    save_file({name: 2 * weight for name, weight in weights.items()}, encoder / "model.safetensors")
    word_vectors._frozen_encoder.cache_clear()  # As in a new process.
    with pytest.raises(CorefloopError, match="not those that this model was trained on"):
        load_resolver(tmp_path, quantised=False).score(documents[0])


def test_an_encoder_fetches_no_gpu_kernels_from_the_hub(tiny_encoder):
    """transformers fetches them only on a GPU, so a CPU can check no more than its switch."""
    settings = ModelSettings(encoder={"name": str(tiny_encoder), "layers": [0, 2]}).encoder
    assert not Encoder(settings).train().transformer.use_kernels


def test_a_wrong_encoder_setting_is_named(trained, documents, tmp_path):
    with pytest.raises(CorefloopError, match="has 2 layers"):
        trained(documents, encoder={"layers": [5]})
    with pytest.raises(CorefloopError, match="Cannot load the encoder"):
        trained(documents, encoder={"name": str(tmp_path)})


@pytest.mark.parametrize("lacking", ["tokenizer", "weights"])
def test_an_incomplete_encoder_is_not_filled_with_blanks(
    lacking, trained, documents, tiny_encoder, tmp_path
):
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    if lacking == "tokenizer":
        for path in [*encoder.glob("tokenizer*"), *encoder.glob("vocab*")]:
            path.unlink()
    else:
        save_file({"other": torch.zeros(1)}, encoder / "model.safetensors")
    with pytest.raises(CorefloopError, match=f"its {lacking}"):
        trained(documents, encoder={"name": str(encoder)})


def test_fine_tuning_leaves_the_frozen_layers_as_they_were(trained, documents):
    tuned = trained(documents, optimiser={"fine_tune": "always", "frozen_layers": 1})
    before = dict(Encoder(tuned.settings.encoder).named_parameters())
    changed = {
        name.split(".")[3]
        for name, weight in tuned._encoder.named_parameters()
        if "pooler" not in name and not torch.equal(weight, before[name])
    }
    assert changed == {"1"}


def test_a_model_of_format_1_with_rules_loads_and_still_follows_definitions(
    trained, documents, tmp_path
):
    """Its network never saw the evidence, and its file has no weights for it."""
    trained(documents).save(tmp_path)
    description = json.loads((tmp_path / "resolver.json").read_text())
    description["format"], description["settings"]["rules"] = 1, True
    (tmp_path / "resolver.json").write_text(json.dumps(description))
    document = documents[0]
    found = [set(map(document.words, c)) for c in decode(load_resolver(tmp_path).score(document))]
    assert any({"Odile Farraday", 'the "Landlord"', "The Landlord"} <= entity for entity in found)


def test_labels_outweigh_the_evidence(trained, documents):
    document = documents[0]
    unwanted = set(uses(document, "the Landlord"))
    right = document.labelled(tuple(c for c in document.clusters if unwanted.isdisjoint(c)))
    before, after = (decode(trained([right], n, rules=True).score(document)) for n in (2, 60))
    assert unwanted <= set(chain(*before))
    assert unwanted.isdisjoint(chain(*after))


def test_habits_hold_at_any_share_and_are_saved_without_their_words(trained, documents, tmp_path):
    document, resolver = documents[0], trained(documents, rules=True)
    landlord, tenant, deposit = (
        uses(document, f"the {w}") for w in ("Landlord", "Tenant", "deposit")
    )
    before = resolver.network.context.narrow.weight.detach().clone()
    tie = tuple(sorted(name_of(document, spans[0]) for spans in (landlord, tenant)))
    resolver.add_habits(Habits({wording_of(document, deposit[0]): False}, {tie: True}))
    next(resolver.epochs(list(map(Example, documents[1:])), 0))
    after = resolver.network.context.narrow.weight.detach().clone()
    for share in (0.5, 1, 0):
        resolver.mix(share)
        assert torch.allclose(resolver.network.context.narrow.weight, before.lerp(after, share))
    resolver.save(tmp_path)
    found = decode(load_resolver(tmp_path, quantised=False).score(document))
    assert any({*landlord, *tenant} <= {*cluster} for cluster in found)
    assert {*deposit}.isdisjoint(chain(*found))
    assert not any(b"deposit" in file.read_bytes() for file in tmp_path.iterdir())


def test_a_restarted_average_lets_go_of_a_long_trained_model_at_once(trained, documents):
    def distance_moved(**optimiser):
        resolver = trained(documents, 1, optimiser=optimiser)
        resolver.steps, before = 5000, resolver.network.context.narrow.weight.detach().clone()
        next(resolver.epochs(list(map(Example, documents)), 0))
        return (resolver.network.context.narrow.weight - before).norm().item()

    assert distance_moved(restart_average=True) > 2 * distance_moved()


@pytest.mark.parametrize(("times", "epochs"), [(0.1, 1), (3.2, 3), (50, 5)])
def test_a_budget_of_tokens_gives_whole_epochs_within_the_limit(
    tiny_model, documents, times, epochs
):
    stopping = Stopping(tokens=round(times * sum(map(len, documents))), max_epochs=5)
    plan = TrainingPlan(ModelSettings(**tiny_model), list(map(Example, documents)), stopping)
    resolver, _ = train(plan, 0)
    assert resolver.steps == epochs * len(documents)
