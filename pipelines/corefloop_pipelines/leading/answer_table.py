"""Every decision of people's and label of a language model's, as a table with a row for each."""

import csv
import io
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from corefloop.annotation.answers import Answer, ModelSave, Save
from corefloop.annotation.answers.save import Source
from corefloop.common.progress import track
from corefloop.corpus.document import Span
from corefloop.corpus.formats.cells import inert
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.workspace.folder import Workspace

_COLUMNS = (
    *("answer", "document", "annotator", "time", "status", "withdrawn_by", "withdrawn_at"),
    *("decision", "entity", "detail", "source", "mention", "first_token", "last_token"),
    *("start", "end"),
)
_LONGEST_MENTION = 200  # Characters. A passage's text is cut short.


class _Decision(NamedTuple):
    kind: str
    span: Span | None = None
    entity: str = ""
    detail: str = ""
    source: str = ""


def answer_table(
    workspace: Workspace, answers: AnswerIndex, annotator: str | None = None
) -> tuple[str, int]:
    """As CSV, document by document; and how many decisions it has.

    A removed document's decisions come without its words.
    """
    output, count = io.StringIO(), 0
    output.write("\ufeff")  # Without it, Excel takes UTF-8 for the local code page.
    writer = csv.writer(output)
    writer.writerow(_COLUMNS)
    states, removed = answers.states(with_removed=True), answers.directives().removed
    for name in track(states, "Exporting"):
        state, document = states[name], workspace.documents.unlabelled(name)
        endings = {entry.retracts: entry for entry in state.entries}
        disputed = {(dispute.answer, dispute.span) for dispute in state.disputes}
        for entry in state.entries:
            if not (given := entry.answer) or annotator not in (None, given.annotator):
                continue
            status, by, when = "in force" if entry.id in state.answers else "excluded", "", ""
            if ending := endings.get(entry.id):
                status = "overruled" if ending.overruled else "withdrawn"
                by, when = ending.retracted_by or "", _when(ending.time)
            elif name in removed:
                status = "document removed"
            for kind, span, *more in _DECISIONS[type(given)](given):
                own = (
                    "disputed" if status == "in force" and (entry.id, span) in disputed else status
                )
                words = (
                    document.words(span)[:_LONGEST_MENTION] if span and name not in removed else ""
                )
                texts = (
                    name,
                    given.annotator,
                    _when(entry.time),
                    own,
                    by,
                    when,
                    kind,
                    *more,
                    words,
                )
                place = (*span.inclusive, *document.characters(span)) if span else ("",) * 4
                writer.writerow([entry.id, *map(inert, texts), *place])
                count += 1
    return output.getvalue(), count


def _of_pair(answer: Answer) -> Iterator[_Decision]:
    first, last = answer.candidate.inclusive
    yield _Decision(
        answer.verdict.value, answer.proform, detail=f"asked of tokens {first} to {last}"
    )
    if answer.edited:
        yield _Decision("edges corrected", answer.edited)
    yield from (_Decision("same entity", span, source=Source.MARKED) for span in answer.mentions)


def _of_save(save: Save) -> Iterator[_Decision]:
    for answer, span, keeps_later in save.settlements:
        yield _Decision(
            "settled", span, detail=f"{'for' if keeps_later else 'against'} answer {answer}"
        )
    yield from (_Decision("merged", None, entity, f"into {into}") for entity, into in save.merges)
    for span, owner, source in save.placements:
        if source is not Source.GUESSED:
            yield _Decision("mention" if owner else "no mention", span, owner or "", "", source)
    for entity, name, kind in save.namings:
        yield _Decision("named", None, entity, f"{name} ({kind})" if kind else name)
    yield from [_Decision("read", save.passage, detail="second opinion" * save.is_blind)] * bool(
        save.passage
    )
    yield from [_Decision("held out")] * save.held_out


def _of_model_save(save: ModelSave) -> Iterator[_Decision]:
    for number, (group, anchors) in enumerate(zip(save.groups, save.anchors, strict=True), 1):
        detail = "same entity as tokens {} to {}".format(*anchors[0].inclusive) if anchors else ""
        yield from (_Decision("mention", s, str(number), detail, Source.MODEL) for s in group)
    kind = "skipped" if save.is_skip else "labelled"
    yield _Decision(kind, save.passage, "", "random sample" * save.is_sample, Source.MODEL)


_DECISIONS: dict[type, Callable[[Any], Iterator[_Decision]]] = {
    Answer: _of_pair,
    Save: _of_save,
    ModelSave: _of_model_save,
}


def _when(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
