"""corefloop from Python: load a model, resolve texts, and read, write and score documents."""

import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from corefloop.api.models import Model
from corefloop.api.results import Entity, Mention, Replacement, Result
from corefloop.api.writing import write_results
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document
from corefloop.corpus.formats import Choices, Reading, read_documents, write_documents
from corefloop.corpus.languages import ENGLISH, language_code
from corefloop.evaluation.metrics import Evaluation, evaluate
from corefloop.evaluation.pairing import pair_documents
from corefloop.model.locating import house_rules_of, model_folder
from corefloop.model.starter import STARTER

__all__ = ["Entity", "Mention", "Model", "Replacement", "Result", "load", "read", "score", "write"]

AnyPath = str | PathLike[str]


def load(
    path: AnyPath | None = None,
    *,
    experiment: str | None = None,
    quantised: bool = True,
    device: str | None = None,
) -> Model:
    """Load the starter; or with a path, an exported model or a workspace's champion.

    It keeps to the house rules that the model was exported with, or that the workspace has now.

    Args:
        path: It may also be a starter's name: "accurate", the default, or "fast".
        experiment: In a workspace, whose champion. By default `live`, or else what ran last.
        quantised: Run the default encoder in int8, as `corefloop predict` and the service do.
        device: "auto", "cpu" or "cuda". By default, as the model's settings say.
    """
    if path is None and experiment:
        raise CorefloopError(f"The experiment {experiment!r} needs its workspace. Name that too.")
    named = STARTER if path is None else Path(path).expanduser()
    folder = model_folder(named, experiment)
    return Model(folder, quantised=quantised, device=device, rules=house_rules_of(named))


def read(
    *paths: AnyPath,
    text_column: str | None = None,
    encoding: str | None = None,
    layer: str | None = None,
    links: Iterable[str] = (),
    language: str = ENGLISH,
) -> list[Document]:
    """The documents in these files and folders. What they could not hold is told in warnings."""
    labels = (links,) if isinstance(links, str) else tuple(links)
    choices = Choices(encoding, layer, labels, language_code(language))
    reading = read_documents(map(Path, paths), text_column=text_column, choices=choices)
    _warn(reading.notes)
    return list(reading.documents)


Labelled = Document | Result | Iterable[Document | Result]


def write(documents: Labelled, path: AnyPath) -> None:
    """Write all of the file or none of it, in the format that its ending names."""
    given = list(documents) if isinstance(documents, Iterable) else [documents]
    results = [one for one in given if isinstance(one, Result)]
    if given and len(results) == len(given):
        _warn(write_results(results, Path(path)))
    else:
        _warn(write_documents(_documents(given), Path(path)))


def score(
    key: AnyPath | Labelled, response: AnyPath | Labelled, *, singletons: bool = True
) -> Evaluation:
    """MUC, B³, CEAFe, their mean and LEA, in percent. Documents are paired by their ids."""
    readings = _reading(key, "the key"), _reading(response, "the response")
    pairing = pair_documents(*readings)
    _warn((*readings[0].notes, *readings[1].notes, *pairing.notes))
    return evaluate(pairing.clusters, singletons=singletons)


def _documents(given: Labelled) -> tuple[Document, ...]:
    several = given if isinstance(given, Iterable) else [given]
    documents = tuple(one.document if isinstance(one, Result) else one for one in several)
    if not all(isinstance(document, Document) for document in documents):
        raise TypeError("Give results of `predict`, or documents from `corefloop.read`.")
    return documents


def _reading(given: AnyPath | Labelled, name: str) -> Reading:
    if isinstance(given, str | PathLike):
        return read_documents([Path(given)])
    documents = _documents(given)
    return Reading(documents, (Path(name),) * len(documents))


def _warn(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)
