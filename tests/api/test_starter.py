import os
import socket
from pathlib import Path

import pytest

import corefloop as api
from corefloop.corpus.document import Document
from corefloop.corpus.published import SOURCES, read_corpus
from corefloop.model.locating import model_folder
from corefloop.model.starter import STARTERS, training_hashes
from helpers import corefloop

TERMS = """These terms are between Harrow Cloud Limited, of 2 Mill Lane, Leeds ("Harrow", "we") and
Mara Quill, of 14 Sallow Row, Hull (the "Customer"). We store the Customer's files, and Harrow may
delete them after a year. The Customer shall keep her password secret."""
NOTICE = """Welcome. We collect the data that you give us when you open your account. We use
it to send you our offers. You can ask us to delete your data, and we will tell you when we have."""


@pytest.fixture(scope="module", params=STARTERS)
def starter(request):
    return api.load(request.param)


def entities(starter, text):
    return [{mention.text for mention in entity} for entity in starter.predict(text).clusters]


def test_each_party_is_one_entity_with_its_name_its_term_and_its_pronouns(starter):
    harrow, customer = (e for e in entities(starter, TERMS) if {"Harrow", "The Customer"} & e)
    assert harrow == {"Harrow Cloud Limited", "Harrow", "we", "We"}
    assert customer >= {"Mara Quill", 'the "Customer"', "the Customer's", "The Customer", "her"}


def test_we_and_you_are_two_entities(starter):
    found = entities(starter, NOTICE)
    assert any({"We", "us", "our"} <= entity for entity in found)
    assert not any({"We", "us"} & entity and {"you", "your"} & entity for entity in found)


def test_i_is_the_speaker_whether_labelled_or_given(starter):
    said = "Ewa Sikora: I lost my key.\nLi Wei: Ask me. It is in my bag.\nEwa Sikora: Thank you."
    found = entities(starter, said)
    assert {"Ewa Sikora", "I", "my"} in found
    assert {"Li Wei", "me", "my", "you"} in found

    sentences = (("I", "lost", "the", "key", "."), ("I", "found", "it", "."))
    for second, is_same in (("Ewa", True), ("Li", False)):
        document = Document("talk", sentences, speakers=("Ewa",) * 5 + (second,) * 4)
        clusters = starter.predict(document).document.clusters
        assert (((0, 1), (5, 6)) in clusters) == is_same


@pytest.mark.parametrize("folder", STARTERS.values(), ids=STARTERS)
def test_it_is_small_and_has_its_card(folder):
    assert sum(file.stat().st_size for file in folder.rglob("*")) < 25_000_000
    assert f"`{folder.name}`" in folder.with_name("README.md").read_text("utf-8")


def test_a_model_of_ones_own_comes_before_a_starter_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fast").mkdir()
    assert model_folder(Path("fast")) == STARTERS["fast"]
    (tmp_path / "fast/resolver.json").touch()
    assert model_folder(Path("fast")) == Path("fast")


def test_it_never_learnt_from_non_commercial_or_held_out_text(test_data, sample):
    ontogum, litbank = (
        read_corpus(SOURCES[name], test_data / "corpora" / name).splits
        for name in ("ontogum", "litbank")
    )
    genres = ("_essay_", "_fiction_", "_letter_", "_podcast_", "_whow_")
    allowed = [d for d in ontogum["train"] if not any(genre in d.id for genre in genres)]
    everything = [
        d for splits in (ontogum, litbank, sample.splits) for ds in splits.values() for d in ds
    ]
    hashes = training_hashes()
    learnt = {document.id for document in everything if document.text_hash in hashes}
    assert learnt == {document.id for document in allowed + sample.splits["train"]}


def test_the_command_needs_no_workspace(tmp_path):
    (tmp_path / "terms.txt").write_text(TERMS)
    said = corefloop("predict", "terms.txt", "-o", "out.jsonl", cwd=tmp_path)
    assert "starter" in said.stderr
    (written,) = api.read(tmp_path / "out.jsonl")
    assert written.clusters == api.load().predict(TERMS).document.clusters


def test_a_hub_that_is_out_of_reach_is_named_with_the_remedy(tmp_path):
    (tmp_path / "terms.txt").write_text(TERMS)
    with socket.socket() as deaf:  # Ours, and never listening.
        deaf.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        cache = str(tmp_path / "cache")
        env = {**os.environ, "HF_ENDPOINT": hub, "HF_HUB_CACHE": cache, "NO_PROXY": "127.0.0.1"}
        arguments = "predict", "terms.txt", "-o", "out.html"
        said = corefloop(*arguments, cwd=tmp_path, env=env, succeeds=False).stderr
    assert hub in said
    assert "hf download FacebookAI/roberta-base --revision" in said
