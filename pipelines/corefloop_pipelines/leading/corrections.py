"""How much annotators have had to correct, by the model that had not yet learnt the passage."""

import time
from dataclasses import dataclass

from corefloop.annotation.agreement import part_in
from corefloop.annotation.answers import Save
from corefloop.annotation.decisions.entity_list import by_entity
from corefloop.evaluation.corrections import corrections
from corefloop_pipelines.live.serving import ServedModel
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.store.answers import Entry
from corefloop_pipelines.store.corrections import Corrected, add_corrected, read_corrected
from corefloop_pipelines.store.database import Database

_RECENT = 10  # Passages.
_QUIET = 0.5  # Seconds after a save, in which its annotator fetches the next passage.


@dataclass(frozen=True)
class Corrections:
    passages: int
    per_100_mentions: float
    model_versions: list[int]


class CorrectionScorer:
    def __init__(self, database: Database, answers: AnswerIndex) -> None:
        self._database, self._answers = database, answers
        self._seen = 0

    def catch_up(self, model: ServedModel) -> None:
        """Score the first readings that were saved while `model` served."""
        new = [e for e in self._answers.history()[self._seen :] if e.time < time.time() - _QUIET]
        scored = (self._scored(model, entry) for entry in new if entry.time > model.loaded_at)
        if rows := list(filter(None, scored)):
            add_corrected(self._database, rows)
        self._seen += len(new)

    def _scored(self, model: ServedModel, entry: Entry) -> Corrected | None:
        given = entry.answer
        if not isinstance(given, Save) or not (passage := given.passage):
            return None
        before = (e for e in self._answers.state(entry.document_id).entries if e.id < entry.id)
        read = (e.answer.query.replaced for e in before if e.answer)
        if any(other and other.overlaps(passage) for other in read):
            return None
        owners = model.unaided(entry.document_id).owners
        inside = by_entity(
            {span: entity for span, entity in owners.items() if span.within(passage)}
        )
        guessed = part_in(passage, tuple(inside.values()), given.exempt)
        right = part_in(passage, given.groups, given.exempt)
        return Corrected(entry.id, model.version, sum(map(len, right)), corrections(guessed, right))


def recent_corrections(database: Database, answers: AnswerIndex) -> list[Corrections]:
    """In the latest passages whose answers are in force, and then in those before them."""
    in_force = set().union(*(state.answers for state in answers.states().values()))
    rows = [row for row in read_corrected(database) if row.answer in in_force]
    return [
        Corrections(
            len(group),
            100 * sum(row.corrections for row in group) / mentions,
            sorted({row.model_version for row in group}),
        )
        for group in (rows[-_RECENT:], rows[-2 * _RECENT : -_RECENT])
        if (mentions := sum(row.mentions for row in group))
    ]
