"""Fitting a model's calibration on labels that it has not learnt, and keeping it with the model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import ValidationError

from corefloop.annotation.calibration import USUAL, Band, Calibration, Question, Signs, table
from corefloop.annotation.certainty import Certainty
from corefloop.annotation.decoding import decode
from corefloop.annotation.example import Example
from corefloop.annotation.scores import Scores
from corefloop.common.errors import CorefloopError
from corefloop.common.files import write_atomically
from corefloop.common.progress import track
from corefloop.corpus.document import Cluster, Document, Span
from corefloop.corpus.name_parts import naming_part
from corefloop.corpus.resolving.naming import Naming
from corefloop.corpus.resolving.pronoun_forms import with_alternatives
from corefloop.model.interface import Resolver
from corefloop.model.resolver import load_resolver

CALIBRATION = "calibration.json"
_PULL = 4.0  # Towards the earlier weights, so that a few passages move them only a little.
_FOLDS, _BANDS, _MOST_STEPS = 5, 10, 50


class Case(NamedTuple):
    signs: Signs
    is_right: bool


class Key:
    """What an example's labels say of guesses."""

    def __init__(self, example: Example) -> None:
        self._tokens = example.document.tokens
        labels = example.known(example.document.clusters)
        self._entities = {span: n for n, entity in enumerate(labels) for span in entity}
        self._by_name = {naming_part(self._tokens, span): n for span, n in self._entities.items()}

    def members(self, entity: Cluster) -> set[Span]:
        """Those that are in the labelled entity which has the most of them."""
        votes = Counter(self._entities[span] for span in entity if span in self._entities)
        meant = max(votes, key=votes.__getitem__, default=-1)
        return {span for span in entity if self._entities.get(span) == meant}

    def corefer(self, mention: Span, name: Span) -> bool:
        """A name is right with or without its apposition."""
        named = self._entities.get(name, self._by_name.get(naming_part(self._tokens, name), -1))
        whole = with_alternatives(self._tokens, mention)  # "his or her"
        return self._entities.get(mention, self._entities.get(whole)) == named


def calibrate(folder: Path, documents: Sequence[Document]) -> Calibration:
    """Fit a saved model's calibration on labelled documents that it has not learnt, and save it."""
    calibration = fitted(load_resolver(folder, quantised=True), list(map(Example, documents)))
    write_calibration(calibration, folder)
    return calibration


def fitted(
    resolver: Resolver, examples: Sequence[Example], earlier: Calibration = USUAL
) -> Calibration:
    scores = (resolver.score(e.document.unlabelled()) for e in track(examples, "Calibrating"))
    return fitted_to(zip(examples, scores, strict=True), earlier)


def fitted_to(
    scored: Iterable[tuple[Example, Scores]], earlier: Calibration = USUAL
) -> Calibration:
    """Only spans that somebody has decided or seen count."""
    cases: dict[Question, list[Case]] = defaultdict(list)
    for example, scores in scored:
        for question, case in _cases(example, scores):
            cases[question].append(case)
    before = USUAL.weights | earlier.weights
    weights = {question: _fit(cases[question], before[question]) for question in get_args(Question)}
    return Calibration(weights=weights, reliability=_held_out(cases["mention"], before["mention"]))


def bands(chances: ArrayLike, right: ArrayLike) -> list[Band]:
    """A tenth wide each. Empty ones are left out."""
    given, outcomes = np.asarray(chances, float), np.asarray(right, float)
    numbers = np.minimum((given * _BANDS).astype(int), _BANDS - 1)
    return [
        Band(count=int(own.sum()), confidence=given[own].mean(), right=outcomes[own].mean())
        for own in (numbers == number for number in np.unique(numbers))
    ]


def calibration_error(reliability: Sequence[Band]) -> float:
    """The expected one, in points."""
    gaps = sum(band.count * abs(band.confidence - band.right) for band in reliability)
    return 100 * gaps / max(1, sum(band.count for band in reliability))


def write_calibration(calibration: Calibration, folder: Path) -> None:
    write_atomically(folder / CALIBRATION, calibration.model_dump_json(indent=1) + "\n")


def read_calibration(folder: Path) -> Calibration:
    try:
        return Calibration.model_validate_json((folder / CALIBRATION).read_bytes())
    except FileNotFoundError:
        return USUAL
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        raise CorefloopError(f"{folder / CALIBRATION} is damaged ({cause}). Restore it.") from None


def _cases(example: Example, scores: Scores) -> Iterator[tuple[Question, Case]]:
    document, clusters, key = example.document, decode(scores), Key(example)
    certainty = Certainty(document, scores, clusters, USUAL)
    signs = dict(certainty.mention_signs())
    for entity in clusters:
        known = tuple(filter(example.is_known, entity))
        if len(known) < min(2, len(entity)):
            continue  # Whether it is rightly linked depends on text that nobody has read.
        right, naming = key.members(known), Naming(document, entity)
        for span in known:
            yield "mention", Case(signs[span], span in right)
            for name in naming.options(span):
                if example.is_known(name.mention):
                    question, of_the_name = certainty.name_signs(span, name)
                    yield question, Case(of_the_name, key.corefer(span, name.mention))


def _fit(cases: Sequence[Case], earlier: Mapping[str, float]) -> dict[str, float]:
    """By Newton's method, with each step halved until it helps."""
    names = list(dict.fromkeys([*earlier, *(name for case in cases for name in case.signs)]))
    signs = table([case.signs for case in cases], names)
    right = np.array([case.is_right for case in cases], float)
    weights = start = np.array([earlier.get(name, 0.0) for name in names])

    def loss(tried: NDArray[np.float64]) -> float:
        logits = signs @ tried
        surprise = np.logaddexp(0, logits) - right * logits
        return surprise.sum() + _PULL / 2 * np.square(tried - start).sum()

    for _ in range(_MOST_STEPS):
        chances = 1 / (1 + np.exp(-(signs @ weights).clip(-30, 30)))
        slope = signs.T @ (chances - right) + _PULL * (weights - start)
        curve = (signs.T * chances * (1 - chances)) @ signs + _PULL * np.eye(len(names))
        step = np.linalg.solve(curve, slope)
        while loss(weights - step) > loss(weights):
            step /= 2
        weights = weights - step
        if np.abs(step).max() < 1e-5:
            break
    return dict(zip(names, weights.round(4).tolist(), strict=True))


def _held_out(cases: Sequence[Case], earlier: Mapping[str, float]) -> list[Band]:
    chances: list[float] = []
    for fold in range(_FOLDS):
        start, end = (len(cases) * edge // _FOLDS for edge in (fold, fold + 1))
        others = Calibration(weights={"mention": _fit([*cases[:start], *cases[end:]], earlier)})
        chances += others.chances("mention", [case.signs for case in cases[start:end]]).tolist()
    return bands(chances, [case.is_right for case in cases])
