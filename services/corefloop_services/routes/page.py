"""The annotation page: static files that are an ordinary client of the other routes."""

from pathlib import Path

from fastapi import APIRouter
from starlette.responses import FileResponse

from corefloop_services.schemas.refusal import Refusal

router = APIRouter(include_in_schema=False)
_FOLDER = Path(__file__).parent.with_name("page")
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_FILES = {
    path.relative_to(_FOLDER).as_posix(): path
    for path in _FOLDER.rglob("*")
    if path.suffix in _TYPES
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@router.get("/")
def front_page() -> FileResponse:
    return page_file("index.html")


@router.get("/page/{name:path}")
def page_file(name: str) -> FileResponse:
    if name not in _FILES:
        raise Refusal(404, f"The page has no file {name!r}. Reload it.")
    return FileResponse(_FILES[name], headers=_HEADERS, media_type=_TYPES[_FILES[name].suffix])
