"""Taking in a passage that was read blind."""

from dataclasses import replace

from corefloop.annotation.agreement import part_in
from corefloop.annotation.answers import Review, Save
from corefloop.annotation.decisions.matching import as_save
from corefloop_pipelines.live.serving import ServedModel
from corefloop_pipelines.store.database import Database
from corefloop_pipelines.store.document_state import DocumentState
from corefloop_pipelines.store.leases import blind_passages


def as_second_opinion(
    database: Database, model: ServedModel, state: DocumentState, given: Review | Save
) -> Review | Save:
    """If `given` is its author's first reading of a passage leased blind, it overrules nobody."""
    name, passage = given.document_id, given.passage
    if not passage or not any(
        map(passage.overlaps, blind_passages(database, name, given.annotator))
    ):
        return given
    own = (a for a in state.answers.values() if a.annotator == given.annotator)
    for first in (a for a in own if isinstance(a, Review | Save) and a.passage):
        if first.passage == passage and part_in(passage, first.groups) == part_in(
            passage, given.groups
        ):
            return first  # It was sent again.
        if passage.overlaps(first.query.passage):
            return given
    if isinstance(given, Review) and part_in(passage, given.clusters) == given.clusters:
        current = model.entities(name, state, may_lag=True).owners
        return as_save(given, state.decisions, model.unaided(name).owners, current)
    return replace(given, based_on=0)
