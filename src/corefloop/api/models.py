"""A loaded model, which resolves texts."""

import multiprocessing
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, overload

from corefloop.annotation.house_rules.rule import Rules, read_rules
from corefloop.annotation.scores import Scores
from corefloop.api.results import Result
from corefloop.common.progress import track
from corefloop.corpus.document import Document
from corefloop.corpus.tokenising import tokenise
from corefloop.model.calibrating import read_calibration
from corefloop.model.resolver import load_resolver

_WORTH_SHARING = 4000  # Tokens.


class Model:
    """What `load` gives. Its pickle names the folder, from which another process loads it again.

    `rules` are the house rules that it keeps to: by default, those in the folder.
    """

    def __init__(
        self,
        folder: Path,
        *,
        quantised: bool = True,
        device: str | None = None,
        rules: Rules | None = None,
    ) -> None:
        self.folder, self._quantised, self._device = folder.resolve(), quantised, device
        self.resolver = load_resolver(folder, quantised=quantised, device=device)
        self.calibration = read_calibration(folder)
        self.rules = read_rules(folder) if rules is None else rules
        self._process: int | None = os.getpid()

    def __getstate__(self) -> dict[str, Any]:
        options = {"quantised": self._quantised, "device": self._device, "rules": self.rules}
        return {"folder": self.folder, **options}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Model.__init__(self, **state)
        if multiprocessing.parent_process():
            self._process = None

    @property
    def language(self) -> str:
        return self.resolver.settings.language

    @overload
    def predict(self, texts: str | Document) -> Result: ...  # type: ignore[overload-overlap]

    @overload
    def predict(self, texts: Iterable[str | Document]) -> list[Result]: ...

    def predict(self, texts: str | Document | Iterable[str | Document]) -> Result | list[Result]:
        """Resolve one text, or several in their order. A `Document` keeps its tokens and its id."""
        if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
            return self.predict([texts])[0]  # type: ignore[list-item]
        documents = [self._document(text, position) for position, text in enumerate(texts)]
        scored = self._scored([document.unlabelled() for document in documents])
        return [
            Result.decoded(document, scores.under(self.rules, document), self.calibration)
            for document, scores in zip(track(documents, "Predicting"), scored, strict=True)
        ]

    def _scored(self, documents: Sequence[Document]) -> Iterator[Scores]:
        """A worker process keeps to one thread. After a fork, torch would hang with more."""
        is_a_worker = os.getpid() != self._process
        is_much = len(documents) > 1 and sum(map(len, documents)) > _WORTH_SHARING
        is_torch_here = (
            self.resolver.device == "cpu" and self.resolver.settings.preset != "allennlp"
        )
        if is_torch_here and (is_a_worker or is_much):
            from corefloop.model.span_ranker import threads

            if is_a_worker:
                threads.use_threads(1)
            return threads.side_by_side(self.resolver.score, documents)
        return map(self.resolver.score, documents)

    def _document(self, text: object, position: int) -> Document:
        if isinstance(text, str):
            return tokenise(str(position), text, language=self.language)
        if isinstance(text, Document):
            return text.in_language(self.language)
        raise TypeError(
            f"Text {position} is of type {type(text).__name__}. Give a str, or a Document from "
            "`corefloop.read`."
        )
