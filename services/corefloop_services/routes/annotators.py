"""People's work and agreement, and excluding someone."""

from datetime import datetime, time
from typing import Annotated

from fastapi import APIRouter, Query

from corefloop_pipelines.leading import annotators, history
from corefloop_services.routes.common import CurrentState, Lead
from corefloop_services.schemas import leading, limits
from corefloop_services.schemas.refusal import Refusal

router = APIRouter()


@router.get("/annotators")
def team(service: CurrentState, _lead: Lead) -> leading.Annotators:
    """Each person's work and time, and how far each two of them agree."""
    pairs = service.figures.agreement().items()
    return leading.Annotators(
        annotators=annotators.annotators(service.workspace, service.answers, service.figures),
        pairs=[leading.Pair(annotators=people, agreement=one) for people, one in pairs],
    )


@router.patch("/annotators")
def exclusion(request: leading.ExclusionIn, service: CurrentState, lead: Lead) -> leading.Exclusion:
    """Take a person's work out of the labels, or put it back."""
    workspace, answers, since = service.workspace, service.answers, request.since
    if not request.excluded and since:
        raise Refusal(422, "`since` goes with `excluded: true`. All their work is put back.")
    if not request.excluded:
        return leading.Exclusion(answers=annotators.include(workspace, answers, request.name, lead))
    start = (
        since if since is None or isinstance(since, datetime) else datetime.combine(since, time())
    )
    return leading.Exclusion(
        answers=annotators.exclude(workspace, answers, request.name, start, lead)
    )


@router.get("/history")
def changes(
    service: CurrentState,
    _lead: Lead,
    limit: Annotated[int, Query(ge=1, le=limits.ANSWERS)] = 100,
) -> leading.Changes:
    """Who has excluded work, managed documents and chosen versions, the latest first."""
    return leading.Changes(changes=history.history(service.workspace)[:limit])
