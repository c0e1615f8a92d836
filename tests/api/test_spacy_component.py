import os
import shutil
import subprocess
import sys
from dataclasses import asdict
from unittest import mock

import pytest
import spacy
from spacy.tokens import Doc

from corefloop import CorefloopError, load
from helpers import with_rule_model

LEASE = "Mara Quill signed the lease. She read it twice."


@pytest.fixture
def nlp(exported):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("corefloop", config={"model": str(exported), "min_confidence": 0})
    return pipeline


def groups(doc):
    return {key: [(span.start, span.text) for span in spans] for key, spans in doc.spans.items()}


def test_entities_are_span_groups_whatever_white_space_lies_between(nlp):
    doc = nlp("  Mara\nQuill signed the lease.\n\n  She read it twice.")
    assert groups(doc) == {
        "coref_clusters_1": [(1, "Mara\nQuill"), (9, "She")],
        "coref_clusters_2": [(5, "the lease"), (11, "it")],
    }
    assert doc._.resolved_text.endswith("\n\n  Mara Quill read the lease twice.")
    assert [groups(doc) for doc in nlp.pipe(["", " \n"])] == [{}, {}]


def test_the_pipelines_own_tokens_are_used_and_its_other_spans_stay(nlp):
    doc = Doc(nlp.vocab, words=["The", "Anglo-Irish lease", "ended", ".", "It", "was", "old"])
    doc.spans.update(coref_clusters_2=[doc[:1]], own=[doc[2:3]])
    assert groups(nlp(doc)) == {
        "own": [(2, "ended")],
        "coref_clusters_1": [(0, "The Anglo-Irish lease"), (4, "It")],
    }


def test_a_pipeline_and_its_documents_can_be_saved(nlp, tmp_path):
    nlp.to_disk(tmp_path / "pipeline")
    doc = spacy.load(tmp_path / "pipeline")("Mara Quill left. She ran.")
    again = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert groups(again) == {"coref_clusters_1": [(0, "Mara Quill"), (4, "She")]}


def test_a_folder_that_is_no_model_is_refused_when_the_component_is_added(tmp_path):
    with pytest.raises(CorefloopError, match="is not a model"):
        spacy.blank("en").add_pipe("corefloop", config={"model": str(tmp_path)})


def test_a_saved_pipeline_holds_a_model_of_ones_own(nlp, exported, tmp_path):
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(exported)
    moved = (tmp_path / "pipeline").rename(tmp_path / "moved")
    spacy.load(moved).to_disk(moved)
    spacy.load(moved).to_disk(tmp_path / "again")
    shutil.rmtree(moved)
    assert groups(spacy.load(tmp_path / "again")(LEASE)) == groups(nlp(LEASE)) != {}


def test_confidences_names_and_replacements_are_those_of_the_python_api(nlp, exported):
    doc, result = nlp(LEASE), load(exported).predict(LEASE)
    doc = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert [
        (group.attrs["name"], [span._.coref_confidence for span in group])
        for group in doc.spans.values()
    ] == [(e.name, [m.confidence for m in e.mentions]) for e in result.entities]
    expected = result.find_replacements(min_confidence=0)
    assert list(doc._.coref_replacements) == list(map(asdict, expected)) != []


def test_spans_keep_their_words_when_a_later_component_merges_tokens(nlp):
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": "Mara Quill"}])
    nlp.add_pipe("merge_entities")
    doc = nlp(LEASE)
    assert groups(Doc(nlp.vocab).from_bytes(doc.to_bytes())) == {
        "coref_clusters_1": [(0, "Mara Quill"), (5, "She")],
        "coref_clusters_2": [(2, "the lease"), (7, "it")],
    }
    with doc.retokenize() as tokens:
        tokens.merge(doc[6:])
    assert groups(doc)["coref_clusters_2"] == [(2, "the lease"), (6, "read it twice.")]
    assert doc.spans["coref_clusters_2"][1]._.coref_confidence > 0


def test_speakers_on_tokens_reach_the_model(nlp):
    doc = nlp.make_doc("I left  you")
    doc[0]._.speaker = doc[1]._.speaker = "Ann"
    resolver = nlp.get_pipe("corefloop").loaded.resolver
    with mock.patch.object(resolver, "score", wraps=resolver.score) as score:
        nlp(doc)
    assert score.call_args.args[0].speakers == ("Ann", "Ann", "")


IN_PROCESSES = """
import multiprocessing, sys, spacy

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    nlp = spacy.blank("en")
    nlp.add_pipe("corefloop", config={"model": sys.argv[2], "min_confidence": 0})
    texts = ["Mara Quill signed the lease. She read it twice. " * 20] * 2
    if sys.argv[1] == "fork":
        nlp(texts[0])  # This starts torch's threads, which a fork leaves behind.
    for doc in nlp.pipe(texts, n_process=2, batch_size=1):
        print(doc.spans["coref_clusters_1"][0].text, "She" in doc._.resolved_text)
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pipeline_runs_in_several_processes(method, exported, tmp_path):
    """Only the real network can hang after a fork. The rule model is quicker to load again."""
    (script := tmp_path / "script.py").write_text(IN_PROCESSES)
    model, env = ("fast", os.environ) if method == "fork" else (exported, with_rule_model())
    command, env = [sys.executable, script, method, model], {**env, "OMP_NUM_THREADS": "2"}
    said = subprocess.check_output(command, env=env, text=True, timeout=300)
    assert said.splitlines() == ["Mara Quill False"] * 2
