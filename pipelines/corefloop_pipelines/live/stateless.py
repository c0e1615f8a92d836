"""A model for texts that callers send. It has no cache, so that their text is never stored."""

import threading
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from pathlib import Path

from corefloop.annotation.house_rules.rule import Rules, read_rules
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Document
from corefloop.model.calibrating import read_calibration
from corefloop.model.committee import Committee, member_folder
from corefloop.model.resolver import load_resolver
from corefloop_pipelines.queries.leasing import LONG_DOCUMENT

_ONE_LONG_DOCUMENT = threading.Lock()
_WARM_UP = Document("warm-up", (("The", "tenant", "paid", "her", "rent", "."),))


class StatelessModel:
    def __init__(self, folder: Path, name: str, version: int) -> None:
        self.name, self.version, self._folder = name, version, folder
        self.has_committee = member_folder(folder, 1).is_dir()
        self._resolver = load_resolver(folder, quantised=True)
        self._resolver.score(_WARM_UP)
        self.calibration = read_calibration(folder)
        self.language = self._resolver.settings.language
        self._own_rules = read_rules(folder)

    def rules(self) -> Rules:
        """The house rules that its scores keep to."""
        return self._own_rules

    def score(self, document: Document) -> Scores:
        with in_turn(document):
            return self._resolver.score(document).under(self.rules(), document)

    def score_by_committee(self, document: Document) -> Scores:
        with in_turn(document):
            return self._committee.score(document).under(self.rules(), document)

    @cached_property
    def _committee(self) -> Committee:
        return Committee(self._folder)


def in_turn(document: Document) -> AbstractContextManager:
    """Long documents are scored one at a time, so that memory stays bounded."""
    return _ONE_LONG_DOCUMENT if len(document) > LONG_DOCUMENT else nullcontext()
