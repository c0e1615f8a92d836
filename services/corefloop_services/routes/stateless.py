"""Predicting and selecting on the documents that a request holds. Nothing is stored."""

from itertools import islice

from corefloop.annotation.decoding import decode
from corefloop.api import Result
from corefloop_pipelines.live.stateless import StatelessModel
from corefloop_pipelines.queries.kinds import QUERY_KINDS
from corefloop_pipelines.settings.experiment import Experiment
from corefloop_services.schemas import limits, rendering, replies, requests, translation
from corefloop_services.schemas.query_ids import UNSTORED
from corefloop_services.schemas.refusal import Refusal


def predictions(request: requests.PredictIn, model: StatelessModel) -> replies.Predictions:
    if (request.documents is None) == (request.text is None):
        raise Refusal(422, "Send either `text` or `documents`.")
    sent = (
        [requests.AnsweredDocumentIn(text=request.text)]
        if request.documents is None
        else request.documents
    )
    if sum(len(one.reviews) for one in sent) > limits.REVIEWS:
        raise Refusal(413, f"A request may hold {limits.REVIEWS:,} reviews. Send fewer documents.")
    resolved = []
    for one, document in zip(sent, translation.documents(sent, model.language), strict=True):
        known = translation.constraints(document, one.answers, one.reviews)
        result = Result.decoded(document, model.score(document), model.calibration, known)
        resolved.append(_resolved(document.id if one.id is None else one.id, result, request))
    named = replies.Model(name=model.name, version=model.version)
    return replies.Predictions(model=named, documents=resolved)


def _resolved(name: str | int, result: Result, request: requests.PredictIn) -> replies.Resolved:
    reply: dict[str, object] = {
        "id": name,
        "clusters": result.clusters,
        "entities": result.entities,
    }
    options = request.model_dump(
        include={"min_confidence", "terms", "every_mention"}, exclude_defaults=True
    )
    if options or request.resolved_text:
        reply["resolved_text"] = result.resolve(**options)
        reply["replacements"] = result.find_replacements(**options)
    return replies.Resolved.model_validate(reply, from_attributes=True)


def queries(
    request: requests.SelectIn,
    sent: requests.DocumentIn,
    model: StatelessModel,
    settings: Experiment,
) -> replies.Queries:
    [document] = translation.documents([sent], model.language)
    constraints = translation.constraints(document, request.answers or [], request.reviews)
    votes = settings.has_committee and model.has_committee
    scores = model.score_by_committee(document) if votes else model.score(document)
    offers = QUERY_KINDS[request.kind].rank(
        document, scores, constraints, decode(scores, constraints), settings
    )
    name = document.id if sent.id is None else sent.id
    shown = (
        query | {"id": UNSTORED + query["id"], "document_id": name}
        for query in map(rendering.offer, offers)
    )
    wanted = (query for query in shown if query["id"] not in request.skip)
    return reply_with(list(islice(wanted, min(request.count, limits.QUERIES))), model, settings)


def reply_with(found: list[dict], model: StatelessModel, settings: Experiment) -> replies.Queries:
    reply = {"model": {"name": model.name, "version": model.version}, "queries": found}
    if settings.has_committee and not model.has_committee:
        reply["notes"] = [
            f"The selector is {settings.selector}, but version {model.version} of {model.name} has "
            "no committee, so entropy chooses pair questions. The next session trains one."
        ]
    return replies.Queries.model_validate(reply)
