"""The service in a self-contained bento: `/predict`, and `/select` on the document sent."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import bentoml
from fastapi import APIRouter
from starlette.responses import RedirectResponse

from corefloop_pipelines.live.stateless import StatelessModel
from corefloop_pipelines.settings.experiment import Experiment
from corefloop_services.app.application import application, describe
from corefloop_services.app.reception import ReceivingService
from corefloop_services.routes import stateless
from corefloop_services.routes.prediction_api import PredictionApi
from corefloop_services.schemas import replies, requests
from corefloop_services.schemas.refusal import Refusal
from corefloop_services.standalone.guard import BentoGuard


def make_service(facts_file: Path) -> Any:
    """`facts_file` is what `build_bento` wrote of the version and its settings."""
    facts = json.loads(facts_file.read_bytes())
    settings = Experiment.parse({"defaults": "paper", **facts["settings"]}, facts_file)
    stored = bentoml.models.BentoModel(facts["model"])
    router = APIRouter()

    @cache
    def loaded() -> StatelessModel:
        return StatelessModel(Path(stored.resolve().path), facts["name"], facts["version"])

    @router.post("/predict", response_model_exclude_none=True)
    def predict(request: requests.PredictIn) -> replies.Predictions:
        """Resolve documents, in the order sent. One without an id gets its position."""
        return stateless.predictions(request, loaded())

    @router.post("/select")
    def select(request: requests.SelectIn) -> replies.Queries:
        """The questions most worth asking about the document sent."""
        if request.document is None:
            raise Refusal(422, "This service has no pool. Send the `document` to ask about.")
        return stateless.queries(request, request.document, loaded(), settings)

    # BentoML's own front page loads scripts from the network.
    router.add_api_route("/", lambda: RedirectResponse("docs"), include_in_schema=False)
    api = application([router], facts["corefloop"])

    @bentoml.service(
        name=facts["bento"],
        service_class=ReceivingService,
        traffic={"timeout": 3600},
        envs=[{"name": "BENTOML_DO_NOT_TRACK", "value": "true"}],
    )
    @bentoml.asgi_app(api, path="/")
    class Standalone(PredictionApi):
        model = stored

        def __init__(self) -> None:
            loaded()

        def current_model(self) -> StatelessModel:
            return loaded()

    Standalone.add_asgi_middleware(BentoGuard)  # type: ignore[attr-defined]
    describe(api, Standalone)
    return Standalone
