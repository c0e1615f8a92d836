"""The BentoML service: lifecycle, readiness and metrics around the mounted routes."""

import bentoml

from corefloop_pipelines.live.stateless import StatelessModel
from corefloop_services.api import api
from corefloop_services.app.application import describe
from corefloop_services.app.guard import Guard
from corefloop_services.app.reception import ReceivingService
from corefloop_services.app.state import service_state
from corefloop_services.label_studio.reporting import RefusalReporter
from corefloop_services.routes.prediction_api import PredictionApi


@bentoml.service(
    name="corefloop",
    service_class=ReceivingService,
    # The Dockerfile must copy the wheel before it installs the packages.
    image=bentoml.images.Image(lock_python_packages=False).build_include("wheels"),
    traffic={"timeout": 3600},
    logging={"access": {"enabled": False}},
)
@bentoml.asgi_app(api, path="/")
class Corefloop(PredictionApi):
    def __init__(self) -> None:
        service_state().start()

    def current_model(self) -> StatelessModel:
        return service_state().model

    def __is_ready__(self) -> bool:
        return service_state().champion.model is not None

    def __metrics__(self, measured: str) -> str:
        model = service_state().champion.model
        gauges = {
            "answers": service_state().answers.count(),
            "model_version": model.version if model else 0,
        }
        return measured + "".join(
            f"# TYPE corefloop_{name} gauge\ncorefloop_{name} {value}\n"
            for name, value in gauges.items()
        )


Corefloop.add_asgi_middleware(RefusalReporter, service=service_state)  # type: ignore[attr-defined]
Corefloop.add_asgi_middleware(Guard, service=service_state)  # type: ignore[attr-defined]
describe(api, Corefloop)
