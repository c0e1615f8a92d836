import pytest

from corefloop.annotation.answers import Scope
from corefloop_pipelines.integrations.great_expectations.validation import (
    ValidationFailure,
    validate,
)
from generators import constrained, reviewed, said

SOUND = {
    "doc_key": "d",
    "sentences": [list("abcd")],
    "clusters": [[[0, 0], [1, 1]], [[2, 2], [3, 3]]],
}


def test_sound_data_passes_with_a_report():
    report = validate(
        {"train": [SOUND]}, [{"doc_key": "d", **constrained([said(1, 0, "yes")]).to_record()}]
    )
    assert {check["table"] for check in report} >= {
        "documents",
        "mentions",
        "clusters",
        "constraints",
    }
    assert all(check["success"] for check in report)


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"clusters": [[[0, 0], [3, 4]]]}, "ends past its document"),
        ({"clusters": [[[-1, 0]]]}, "starts before"),
        ({"clusters": [[[2, 1]]]}, "ends before it starts"),
        ({"clusters": [[[0, 0]], [[0, 0]]]}, "listed twice"),
        ({"clusters": [[]]}, "cluster is empty"),
        ({"doc_key": "d"}, "share an id"),
        ({"sentences": SOUND["sentences"]}, "leakage"),
    ],
)
def test_bad_spans_clusters_and_leaks_are_named(other, cause):
    dev = {"doc_key": "other", "sentences": [list("wxyz")], "clusters": [], **other}
    with pytest.raises(ValidationFailure, match=rf"(?s){cause}.*document: {dev['doc_key']}"):
        validate({"train": [SOUND], "dev": [dev]})


def test_an_empty_training_set_does_not_pass():
    with pytest.raises(ValidationFailure, match="no mentions"):
        validate({"train": []})


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (said(2, 0, "yes"), "must_link"),
        (said(1, 0, "no"), "cannot_link"),
        (said(3, 0, "not_a_mention"), "not_a_mention"),
        (said(3, 0, "no", scope=Scope.FIRST), "complete_before"),
        (said(2, 0, "no", scope=Scope.ALL), "complete"),
        (reviewed(0, 4, [0, 1]), "reviewed"),
        (reviewed(0, 2, [0], [1]), "reviewed"),
    ],
)
def test_labels_that_break_a_constraint_fail(answer, kind):
    with pytest.raises(ValidationFailure, match=f"constraint: {kind},"):
        validate({"train": [SOUND]}, [{"doc_key": "d", **constrained([answer]).to_record()}])
