"""Putting a review or a save in the log."""

from dataclasses import replace

from corefloop.annotation.answers import Review, Save
from corefloop_pipelines.leading.documents import direct, require_fit_for_dev
from corefloop_pipelines.live.second_opinions import as_second_opinion
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_services.app.state import ServiceState
from corefloop_services.routes.common import require_lead
from corefloop_services.schemas.refusal import Refusal


def record(
    service: ServiceState, given: Review | Save, request_id: str | None, owner: str | None
) -> int:
    log, version = service.workspace.answers, service.answers.state(given.document_id).version
    if (given.based_on or 0) > version:
        raise Refusal(
            422,
            f"`based_on` is {given.based_on}, but the document's `version` is {version}. "
            "Send the one that was shown.",
        )
    if given.held_out:
        _hold_out(service, given, owner)
    given = replace(given, may_settle=service.workspace.tokens.may_lead(owner))
    state = service.answers.state(given.document_id)
    given = as_second_opinion(service.workspace.database, service.model, state, given)
    if request_id is None:
        return log.append(LIVE, [given])[0]
    answer_id = log.append_once(LIVE, given, request_id)
    stored = service.answers.state(given.document_id).answers.get(answer_id)
    first = stored or log.answer(LIVE, answer_id)
    if not isinstance(first, Review | Save) or replace(first, based_on=0) != replace(
        given, based_on=0
    ):
        raise Refusal(
            409, f"That `request_id` came with answer {answer_id}, which differs. Send a new one."
        )
    return answer_id


def _hold_out(service: ServiceState, given: Review | Save, owner: str | None) -> None:
    state = service.answers.state(given.document_id)
    if state.held_out:
        return
    require_lead(service, owner, "hold a document out")
    require_fit_for_dev(service.documents, given.document_id)
    if state.lead_holds_out is False:
        direct(service.documents, [given.document_id], {"held_out": True}, given.annotator)
