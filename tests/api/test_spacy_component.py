import pytest
import spacy
from spacy.tokens import Doc

from corefloop import CorefloopError


@pytest.fixture
def nlp(exported):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("corefloop", config={"model": str(exported)})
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
