"""The FastAPI application that the service mounts: BentoML's own routes cannot shape errors."""

from importlib.metadata import version

from corefloop_services.app.application import application
from corefloop_services.label_studio import routes as label_studio
from corefloop_services.routes import (
    annotators,
    answering,
    asking,
    documents,
    entities,
    flags,
    handing_over,
    house_rules,
    language_model,
    managing,
    overview,
    page,
    parties,
    versions,
)

_ROUTES = (
    asking,
    answering,
    handing_over,
    house_rules,
    documents,
    entities,
    parties,
    overview,
    annotators,
    managing,
    versions,
    language_model,
    flags,
    label_studio,
    page,
)

api = application([routes.router for routes in _ROUTES], version("corefloop"))
