"""The paper's own model, run by AllenNLP in its own Python, behind the same interface."""

import json
import logging
import os
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any, Self

import numpy as np

from corefloop.annotation.example import Example
from corefloop.annotation.scores import NO_CANDIDATE, Scores
from corefloop.common.errors import CorefloopError
from corefloop.common.progress import track
from corefloop.corpus.document import Document, Span
from corefloop.model.interface import describe
from corefloop.model.settings import ModelSettings

logger = logging.getLogger(__name__)
_FEWEST_TOKENS = 5  # AllenNLP keeps 0.4 spans a word, and fails on fewer than two.


def environment() -> Path:
    """`COREFLOOP_ALLENNLP`, or else where `make allennlp` builds it: beside this environment."""
    return Path(
        os.environ.get("COREFLOOP_ALLENNLP") or Path(sys.prefix).with_name(".venv-allennlp")
    )


class AllenNlpResolver:
    """It predicts no singletons, gives every label the same weight, and runs on the CPU."""

    device = "cpu"

    def __init__(self, settings: ModelSettings, singletons: bool, _cache: Path | None) -> None:
        self.settings, self.singletons, self.steps = settings, singletons, 0
        python = environment() / "bin" / "python"
        if not python.exists():
            raise CorefloopError(
                f"The allennlp model needs its own environment, and {environment()} has none. Run "
                "`make allennlp` in corefloop's checkout, and set COREFLOOP_ALLENNLP to its "
                ".venv-allennlp if corefloop is installed elsewhere."
            )
        self._lock = threading.Lock()
        self._log = tempfile.TemporaryFile("w+")  # noqa: SIM115 - open for as long as the worker
        # Isolated (-I), so that the modules beside the script do not shadow AllenNLP's imports.
        command = [str(python), "-I", str(Path(__file__).with_name("worker.py"))]
        self._worker = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._log, text=True
        )
        weakref.finalize(self, self._worker.communicate)  # It ends when its input does.

    @classmethod
    def load(
        cls,
        folder: Path,
        settings: ModelSettings,
        description: Mapping[str, Any],
        cache: Path | None,
        *,
        quantised: bool = False,
    ) -> Self:
        self = cls(settings, description["singletons"], cache)
        self.steps = description["steps"]
        self._call("load", folder=str(folder))
        return self

    def save(self, folder: Path) -> None:
        self._call("save", folder=str(folder))
        describe(self, folder)

    def score(self, document: Document, spans: Sequence[Span] = ()) -> Scores:
        if spans:
            raise CorefloopError("The allennlp model cannot score another's spans. Use `fast`.")
        if len(document) < _FEWEST_TOKENS:
            return Scores.empty()
        reply = self._call("score", sentences=document.sentences)
        antecedents, links = np.array(reply["antecedents"]), np.array(reply["links"], np.float32)
        earlier = antecedents < np.arange(len(antecedents))[:, None]
        links *= earlier
        # Its mention scores are not probabilities: a span is a mention as far as it is linked.
        mentions = links.sum(axis=1)
        np.maximum.at(mentions, antecedents.ravel(), links.ravel())
        kept = tuple(map(Span.from_inclusive, reply["spans"]))
        return Scores(kept, np.where(earlier, antecedents, NO_CANDIDATE), links, mentions, False)

    def epochs(self, examples: Sequence[Example], seed: int) -> Iterator[float]:
        if size := self.settings.optimiser.part_tokens:
            examples = [part for example in examples for part in example.parts(size)]
        documents = [e.document for e in examples if len(e.document) >= _FEWEST_TOKENS]
        if any(example.weights for example in examples):
            logger.warning("The allennlp model ignores the recipe's weights.")
        if not self.steps:
            self._call(
                "create", documents=[d.sentences for d in documents], glove=self._glove(), seed=seed
            )
        self._call("begin", documents=[d.sentences for d in documents], seed=seed)
        rng = Random(seed)
        while True:
            total = 0.0
            for document in track(rng.sample(documents, len(documents)), "Epoch"):
                clusters = [[span.inclusive for span in c] for c in document.clusters or ()]
                total += self._call("learn", sentences=document.sentences, clusters=clusters)
                self.steps += 1
            yield total / sum(map(len, documents))

    def remember(self) -> None:
        self._call("remember")

    def recall(self) -> None:
        self._call("recall")

    def _glove(self) -> str | None:
        if self.settings.glove is None:
            logger.warning("No GloVe file is set (model.glove), so AllenNLP learns its embeddings.")
            return None
        if not (path := Path(self.settings.glove).expanduser()).is_file():
            raise CorefloopError(
                f"There is no GloVe file at {path}. Give model.glove its full path."
            )
        return str(path.resolve())

    def _call(self, command: str, **arguments: object) -> Any:
        assert self._worker.stdin and self._worker.stdout
        try:
            with self._lock:
                print(json.dumps([command, arguments]), file=self._worker.stdin, flush=True)
                return json.loads(self._worker.stdout.readline())
        except (BrokenPipeError, ValueError):
            status = self._worker.wait()
            self._log.seek(0)
            cause = (
                self._log.read().strip() or "no message; it may be out of memory"
            ).splitlines()[-1]
            raise CorefloopError(
                f"AllenNLP stopped with status {status} during {command!r}: {cause}\nIf its "
                "environment is damaged, delete it and run `make allennlp`."
            ) from None
