"""Which stored document a text that was sent is."""

from corefloop.corpus.document import Document
from corefloop_pipelines.live import matching
from corefloop_pipelines.live.matching import ANSWERABLE, laid_over
from corefloop_pipelines.store.documents import Listing
from corefloop_services.app.state import ServiceState

__all__ = ["ANSWERABLE", "laid_over"]


def find(service: ServiceState, sent: Document) -> Listing | None:
    return matching.find(service.workspace, sent)
