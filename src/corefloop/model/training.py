"""Training to the best dev score, the same for every back end."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from corefloop.annotation.decoding import decode
from corefloop.annotation.example import Example
from corefloop.common.progress import counter, track
from corefloop.corpus.document import Document
from corefloop.evaluation.metrics import Evaluation, evaluate
from corefloop.model.interface import Resolver
from corefloop.model.settings import Stopping


@dataclass(frozen=True)
class Epoch:
    loss: float
    dev_f1: float


def train(
    resolver: Resolver,
    examples: Sequence[Example],
    dev: Sequence[Document],
    stopping: Stopping,
    seed: int,
) -> list[Epoch]:
    """Leave `resolver` with the weights of its best epoch, and give every epoch's result."""
    history: list[Epoch] = []
    best, stale = -1.0, 0
    with counter("Training", stopping.max_epochs, "epoch") as advance:
        for loss in resolver.epochs(examples, seed):
            f1 = evaluate_resolver(resolver, dev).conll_f1
            history.append(Epoch(loss, f1))
            advance(f"dev F1 {f1:.1f}")
            if f1 >= best:
                resolver.remember()
            stale = 0 if f1 > best or resolver.steps <= stopping.min_steps else stale + 1
            best = max(best, f1)
            if stale == stopping.patience or len(history) == stopping.max_epochs:
                break
    resolver.recall()
    return history


def train_without_choosing(
    resolver: Resolver, examples: Sequence[Example], dev: Sequence[Document], epochs: int, seed: int
) -> list[Epoch]:
    """Keep the last epoch's weights: for a dev set that says nothing of the task."""
    history = []
    with counter("Training", epochs, "epoch") as advance:
        for loss in islice(resolver.epochs(examples, seed), epochs):
            history.append(Epoch(loss, evaluate_resolver(resolver, dev).conll_f1))
            advance("")
    return history


def train_for_tokens(
    resolver: Resolver,
    examples: Sequence[Example],
    dev: Sequence[Document],
    stopping: Stopping,
    seed: int,
) -> list[Epoch]:
    """Train on about `stopping.tokens`. Only the last epoch is scored, and given."""
    assert stopping.tokens
    length = max(1, sum(len(example.document) for example in examples))
    count = min(max(1, round(stopping.tokens / length)), stopping.max_epochs)
    losses = _losses(resolver, examples, count, seed, "Training")
    return [Epoch(losses[-1], evaluate_resolver(resolver, dev).conll_f1)]


def pretrain(resolver: Resolver, examples: Sequence[Example], epochs: int, seed: int) -> None:
    """Train for a fixed number of epochs, with no look at dev."""
    _losses(resolver, examples, epochs, seed, "Self-training")


def _losses(
    resolver: Resolver, examples: Sequence[Example], epochs: int, seed: int, doing: str
) -> list[float]:
    """Train for so many epochs, showing progress, and give each one's loss."""
    losses = []
    with counter(doing, epochs, "epoch") as advance:
        for loss in islice(resolver.epochs(examples, seed), epochs):
            losses.append(loss)
            advance("")
    return losses


def evaluate_resolver(resolver: Resolver, documents: Sequence[Document]) -> Evaluation:
    pairs = (
        (document.clusters or (), decode(resolver.score(document.unlabelled())))
        for document in track(documents, "Scoring")
    )
    return evaluate(pairs, singletons=resolver.singletons)
