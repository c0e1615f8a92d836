"""The guidelines, and what waits for the lead: annotators' flags, and mentions in dispute."""

from functools import cache
from typing import Annotated

from fastapi import APIRouter, Path, Query

from corefloop.corpus.formats import read_text
from corefloop_services.routes.common import CurrentState, Lead, TokenOwner, annotator, answerable
from corefloop_services.schemas import disputes, leading, limits, rendering, translation
from corefloop_services.schemas.refusal import Refusal

router = APIRouter()
Offset = Annotated[int, Query(ge=0, lt=2**53)]
Limit = Annotated[int, Query(ge=1, le=limits.DOCUMENTS)]


@router.get("/guidelines")
def guidelines(service: CurrentState) -> leading.Guidelines:
    """The workspace's guidelines.md, as it is now, and then the house rules in force."""
    text, rules = read_text(service.workspace.guidelines), service.workspace.rules.in_force()
    listed = "".join(f"- {rule.sentence}\n" for rule in rules)
    return leading.Guidelines(
        text=f"{text.rstrip()}\n\n# House rules\n\n{listed}" if rules else text
    )


@router.post("/flags")
def flag(request: leading.FlagIn, service: CurrentState, owner: TokenOwner) -> leading.FlagId:
    """Leave the lead a note about some words. It changes no label."""
    name, document = annotator(owner, request.annotator), answerable(service, request.document_id)
    span = translation.span(document, request.mention)
    return leading.FlagId(id=service.workspace.flags.add(document.id, span, name, request.note))


@router.get("/flags")
def open_flags(service: CurrentState, offset: Offset = 0, limit: Limit = 100) -> leading.Flags:
    """Oldest first."""
    found, read = service.workspace.flags.open(), cache(service.workspace.documents.unlabelled)
    shown = [
        leading.Flag(
            **one._asdict(),
            mention=rendering.mention(read(one.document_id), one.span),
            context=disputes.context(read(one.document_id), one.span),
        )
        for one in found[offset : offset + limit]
    ]
    return leading.Flags(total=len(found), flags=shown)


@router.delete("/flags/{flag_id}")
def close(
    flag_id: Annotated[int, Path(ge=1, lt=2**31)], service: CurrentState, lead: Lead
) -> leading.FlagId:
    """Mark a flag as dealt with."""
    if not service.workspace.flags.close(flag_id, lead):
        raise Refusal(404, f"There is no flag {flag_id}. See GET /flags.")
    return leading.FlagId(id=flag_id)


@router.get("/disputes")
def open_disputes(
    service: CurrentState, offset: Offset = 0, limit: Limit = 100
) -> leading.Disputes:
    """The mentions in dispute, document by document. /contradictions/{answer_id} settles one."""
    states, read = service.answers.states(), cache(service.workspace.documents.unlabelled)
    found = [(name, one) for name, state in states.items() for one in state.disputes]
    shown = [
        leading.PlacedDispute(
            **dict(disputes.described(read(name), states[name].decisions, one)), document_id=name
        )
        for name, one in found[offset : offset + limit]
    ]
    return leading.Disputes(total=len(found), disputes=shown)
