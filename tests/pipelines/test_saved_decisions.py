"""Saves reach training, the checks and the export."""

from corefloop.annotation.answers import Save
from corefloop.annotation.answers.save import Naming, Placement, Source
from corefloop.corpus.document import Span
from corefloop.corpus.tokenising import tokenise
from corefloop_pipelines.admin import outputs
from corefloop_pipelines.admin.exporting import labelled_corpus
from corefloop_pipelines.runs import labelled_set
from corefloop_pipelines.runs.records import chosen_run
from helpers import add, advance, copy_workspace, problems

MARA, SHE, IT, HER = Span(0, 2), Span(6, 7), Span(8, 9), Span(11, 12)


def test_a_session_trains_on_merged_saves_and_keeps_their_ids(rule_model, rule_workspace, tmp_path):
    workspace = copy_workspace(rule_workspace, tmp_path / "workspace")
    add(
        workspace, [tokenise("own", "Mara Quill signed the lease. She read it, and her pen broke.")]
    )
    placed = (
        Placement(MARA, "A", Source.GUESSED),
        Placement(SHE, "A"),
        Placement(HER, "A", Source.BULK),
    )
    ids = workspace.answers.append(
        "live",
        [
            Save("own", 0, placed, namings=(Naming("A", "Tenant"),), annotator="ana", actions=4),
            Save(
                "own",
                0,
                (Placement(SHE, "B"), Placement(IT, "C")),
                passage=Span(6, 9),
                annotator="bo",
            ),
        ],
    )
    assert (advance(workspace, "live"), problems(workspace)) == (["session 1"], [])
    session = chosen_run(workspace, "live").sessions[-1]
    outputs.restore_training_data(workspace, "live", session.model_version, tmp_path / "data")
    [example] = (e for e in labelled_set.read_examples(tmp_path / "data") if e.document.id == "own")
    assert example.document.clusters == ((MARA, SHE, HER), (IT,))
    assert [example.weight(span) for span in (SHE, HER)] == [1, 0.7]
    assert list(labelled_set.read_answers_by_id(tmp_path / "data")) == ids
    assert session.measures["conflicts"] == 1
    assert session.measures["labels_per_action"] == 2 / 4
    [exported], _ = labelled_corpus(workspace, None, with_guesses=True)
    assert exported.entities[0][1:4] == ("Tenant", "", ("guessed", "marked", "bulk"))
    assert exported.entities[0].party  # Mara Quill is a person.
