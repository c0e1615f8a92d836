"""Giving answers, undoing them, and settling contradictions."""

from itertools import groupby
from operator import attrgetter
from typing import Annotated

from fastapi import APIRouter, Path, Query

from corefloop.annotation.answers import ModelSave, Save
from corefloop.annotation.answers.save import NO_TEXT
from corefloop.annotation.decisions.state import opposed
from corefloop_services.routes.common import CurrentState, Detail, TokenOwner, annotator
from corefloop_services.schemas import (
    disputes,
    limits,
    rendering,
    replies,
    requests,
    saves,
    translation,
)
from corefloop_services.schemas.query_ids import pool_query, unknown_query

router = APIRouter()
AnswerId = Annotated[int, Path(ge=1, lt=2**53)]


@router.post("/answer")
def answer(
    request: requests.AnswerIn, service: CurrentState, owner: TokenOwner, clusters: Detail = "all"
) -> replies.Receipt:
    """Record an answer. The reply comes once it is on disk, and a repeat gives the same id."""
    name = annotator(owner, request.annotator)
    query = pool_query(request.query_id)
    if not service.documents.takes_answers_on(query.document_id):
        raise unknown_query()
    given = translation.pool_answer(service.model.read(query.document_id)[0], query, request, name)
    return rendering.receipt(service.recorder(owner, clusters).record(given))


@router.delete("/answers/{answer_id}")
def retract(
    answer_id: AnswerId,
    service: CurrentState,
    owner: TokenOwner,
    clusters: Detail = "all",
    by: Annotated[
        requests.Name | None, Query(alias="annotator", description="Who undoes it.")
    ] = None,
) -> replies.Receipt:
    """Undo an answer. The log keeps it, followed by its retraction."""
    return rendering.receipt(service.recorder(owner, clusters).undo(answer_id, by))


@router.get("/answers")
def history(
    service: CurrentState,
    name: Annotated[str | None, Query(alias="annotator")] = None,
    document_id: str | None = None,
    limit: Annotated[int, Query(ge=1, le=limits.ANSWERS)] = 100,
) -> saves.History:
    """The latest answers first, withdrawn ones too."""
    found: list[saves.LoggedAnswer] = []
    withdrawals, lead = {}, service.answers.directives()
    for entry in reversed(service.answers.history()):
        if (given := entry.answer) is None:
            withdrawals[entry.retracts] = entry.retracted_by
        elif name in (None, given.annotator) and document_id in (None, given.document_id):
            asked = given.query.spans[0]
            has_place = asked != NO_TEXT
            place = asked if has_place else min(given.labels, default=None)
            found.append(
                saves.LoggedAnswer(
                    id=entry.id,
                    document_id=given.document_id,
                    annotator=given.annotator,
                    time=entry.time,
                    kind=given.query.kind,
                    place=place,
                    passage_number=place
                    and service.documents.passage_number(given.document_id, place),
                    is_reading=has_place and isinstance(given, Save),
                    model_labelled=isinstance(given, ModelSave),
                    mentions=len(given.labels),
                    withdrawn=entry.id in withdrawals,
                    withdrawn_by=withdrawals.get(entry.id),
                    excluded=lead.excludes(given.annotator, entry.time),
                    settles=len(getattr(given, "settlements", ())),
                    second_opinion=getattr(given, "is_blind", False),
                    seconds=given.seconds,
                )
            )
        if len(found) == limit:
            break
    return saves.History(answers=found)


@router.get("/contradictions")
def contradictions(service: CurrentState) -> replies.Contradictions:
    """The answers with mentions in dispute, each with the earlier ones that hold instead."""
    found = []
    for name, state in service.answers.states().items():
        if not state.disputes:
            continue
        document = service.workspace.documents.unlabelled(name)
        for later, group in groupby(state.disputes, key=attrgetter("answer")):
            own = list(group)
            shown = [
                rendering.past_answer(document, n, state.answers[n]) for n in (later, *opposed(own))
            ]
            described = [disputes.described(document, state.decisions, one) for one in own]
            found.append(
                replies.Contradiction(
                    document_id=name, later=shown[0], earlier=shown[1:], disputes=described
                )
            )
    return replies.Contradictions(contradictions=found)


@router.post("/contradictions/{answer_id}")
def resolve(
    answer_id: AnswerId,
    request: requests.ResolutionIn,
    service: CurrentState,
    owner: TokenOwner = None,
    clusters: Detail = "all",
) -> replies.Receipt:
    """Settle the later answer's disputes, or one of them. Other mentions stay as they are."""
    recorder, by = service.recorder(owner, clusters), request.annotator or ""
    document, _ = recorder.model.read(recorder.find(answer_id).document_id)
    span = translation.span(document, request.mention) if request.mention else None
    keeps_later = request.keep == "later"
    return rendering.receipt(recorder.settle(answer_id, span, keeps_later, by, alike=request.alike))
