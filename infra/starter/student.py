"""The starter itself: `fast`, taught by the teacher's labels and then by the given ones."""

from pathlib import Path

from corefloop.annotation.example import Example
from corefloop.common.files import drafted_folder
from corefloop.common.settings import merged
from corefloop.corpus.document import Document
from corefloop.corpus.formats import read_documents
from corefloop.model.judging import ByF1
from corefloop.model.settings import ModelSettings, Stopping
from corefloop.model.starter import TRAINING_TEXTS
from corefloop.model.training import TrainingPlan, train
from starter.excerpts import whole_sources
from starter.labelled import training_and_dev, written
from starter.unlabelled import contracts, novels

SETTINGS = {"encoder": {"revision": "a50ef00143b4d5391434df20ae11632588ac25be"}, "rules": True}
_DISTILLING = {"network": {"dropout": 0.2}}  # With so much text, it needs less.
_DISTILLING_LENGTH = Stopping(tokens=6_000_000)
_FINISHING = {"optimiser": {"learning_rate": 3e-4}}
_STOPPING = Stopping(patience=2, max_epochs=3)


def distil(corpora: Path, labels: Path, cache: Path, target: Path) -> None:
    documents = [*_labelled(corpora), *read_documents([labels]).documents]
    plan = TrainingPlan(_settings(_DISTILLING), list(map(Example, documents)), _DISTILLING_LENGTH)
    student, _ = train(plan, 0, cache)
    with drafted_folder(target) as folder:
        student.save(folder)


def finish(corpora: Path, labels: Path, cache: Path, distilled: Path, target: Path) -> None:
    """On the given labels, and a share of the teacher's, so that it keeps their kinds of text."""
    given, judge = _labelled(corpora), ByF1(training_and_dev(corpora)[1])
    examples = list(map(Example, [*given, *read_documents([labels]).documents[::8]]))
    plan = TrainingPlan(_settings(_FINISHING), examples, _STOPPING, start=distilled, judge=judge)
    student, outcome = train(plan, 0, cache)
    for epoch in outcome.epochs:
        print(f"starter: loss {epoch.loss:.4f}, dev F1 {epoch.dev_f1:.1f}")
    student.settings = _settings({})
    student.save(target)
    seen = (*given, *whole_sources(corpora, "train"), *contracts(corpora), *novels(corpora))
    texts = {document.text_hash: document.id for document in seen}
    lines = (f"{text_hash} {name}\n" for text_hash, name in texts.items())
    (target / TRAINING_TEXTS).write_text("".join(lines), encoding="utf-8")


def _labelled(corpora: Path) -> list[Document]:
    """The teacher labels long passages, and so has no need of the short texts."""
    return training_and_dev(corpora)[0] + written("short")


def _settings(changes: dict[str, object]) -> ModelSettings:
    return ModelSettings.model_validate(merged(SETTINGS, changes))
