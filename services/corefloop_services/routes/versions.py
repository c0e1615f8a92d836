"""The versions of the served experiment: listing them, using one, and taking one away."""

from fastapi import APIRouter
from starlette.responses import Response

from corefloop.common.errors import CorefloopError
from corefloop_pipelines.leading.versions import Choice, find_version, list_versions, use_version
from corefloop_services.routes.common import CurrentState, Lead
from corefloop_services.schemas import leading
from corefloop_services.schemas.refusal import Refusal

router = APIRouter()
_ZIP = "application/zip"


@router.get("/versions")
def versions(service: CurrentState, _lead: Lead) -> leading.Versions:
    """Each version of the model, the oldest first, and which of them is in use."""
    return leading.Versions(versions=list_versions(service.workspace, service.experiment))


@router.post("/versions/{version}/use")
def use(version: int, service: CurrentState, lead: Lead) -> Choice:
    """Serve this version. The one in hand goes on serving until it has been loaded."""
    return use_version(service.workspace, service.experiment, version, lead)


@router.get(
    "/versions/{version}/export",
    response_class=Response,
    responses={200: {"content": {_ZIP: {"schema": {"type": "string", "format": "binary"}}}}},
)
def export_version(version: int, service: CurrentState, _lead: Lead) -> Response:
    """A zip of the files that `corefloop model export --version` writes."""
    name = find_version(service.workspace, service.experiment, version).experiment
    from corefloop_pipelines.admin.outputs import zipped_model  # Late: it imports MLflow and DVC.

    try:
        content = zipped_model(service.workspace, name, version)
    except CorefloopError as error:
        raise Refusal(409, f"Cannot export version {version}. {error}") from None
    headers = {"Content-Disposition": f'attachment; filename="{name}-{version}.zip"'}
    return Response(content, headers=headers, media_type=_ZIP)
