import os
import socket

import corefloop as api
from corefloop.corpus.published import SOURCES, read_corpus
from corefloop.model.starter import STARTER, training_hashes
from helpers import corefloop

TERMS = """These terms are between Harrow Cloud Limited, of 2 Mill Lane, Leeds ("Harrow", "we") and
Mara Quill, of 14 Sallow Row, Hull (the "Customer"). We store the Customer's files, and Harrow may
delete them after a year. The Customer shall keep her password secret."""
NOTICE = """Welcome. We collect the data that you give us when you open your account. We use
it to send you our offers. You can ask us to delete your data, and we will tell you when we have."""


def entities(text):
    return [{mention.text for mention in entity} for entity in api.load().predict(text).clusters]


def test_each_party_is_one_entity_with_its_name_its_term_and_its_pronouns():
    harrow, customer = (e for e in entities(TERMS) if {"Harrow", "The Customer"} & e)
    assert harrow == {"Harrow Cloud Limited", "Harrow", "we", "We"}
    assert customer >= {"Mara Quill", 'the "Customer"', "the Customer's", "The Customer", "her"}


def test_we_and_you_are_two_entities():
    found = entities(NOTICE)
    assert any({"We", "us", "our"} <= entity for entity in found)
    assert not any({"We", "us"} & entity and {"you", "your"} & entity for entity in found)


def test_it_is_small_and_has_its_card():
    assert sum(file.stat().st_size for file in STARTER.iterdir()) < 15_000_000
    assert "CC BY" in (STARTER / "README.md").read_text("utf-8")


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
    assert "hf download sentence-transformers/all-MiniLM-L12-v2 --revision" in said
