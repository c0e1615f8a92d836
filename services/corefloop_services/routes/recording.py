"""Putting a review or a save in the log."""

from dataclasses import replace

from corefloop.annotation.answers import Review, Save
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.documents import Role
from corefloop_services.app.state import ServiceState
from corefloop_services.schemas.refusal import Refusal


def record(service: ServiceState, given: Review | Save, request_id: str | None) -> int:
    log, version = service.workspace.answers, service.answers.state(given.document_id).version
    if (given.based_on or 0) > version:
        raise Refusal(
            422,
            f"`based_on` is {given.based_on}, but the document's `version` is {version}. "
            "Send the one that was shown.",
        )
    if given.held_out:
        _require_fit_for_dev(service, given.document_id)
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


def _require_fit_for_dev(service: ServiceState, document_id: str) -> None:
    own = {entry.id for entry in service.workspace.documents.listings(Role.POOL)}
    if document_id not in own or service.workspace.answers.has_been_for_training(LIVE, document_id):
        raise Refusal(
            409,
            "A model may have trained on this document, so it cannot score models. Hold out one "
            "of your own documents that has had no answers.",
        )
