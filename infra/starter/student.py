"""The starter itself: `fast`, taught by the teacher's labels and then by the gold ones."""

from pathlib import Path

from corefloop.annotation.example import Example
from corefloop.common.files import drafted_folder
from corefloop.common.settings import merged
from corefloop.corpus.formats import read_documents
from corefloop.model.resolver import continued_resolver, new_resolver
from corefloop.model.settings import ModelSettings, Stopping
from corefloop.model.starter import TRAINING_TEXTS
from corefloop.model.training import pretrain, train
from starter.labelled import training_and_dev
from starter.unlabelled import contracts, novels

SETTINGS = {"encoder": {"revision": "a50ef00143b4d5391434df20ae11632588ac25be"}, "rules": True}
_DISTILLING = {"network": {"dropout": 0.2}}  # With so much text, it needs less.
_DISTILLING_EPOCHS = 7
_FINISHING = {"optimiser": {"learning_rate": 3e-4}}
_STOPPING = Stopping(patience=2, max_epochs=4)


def distil(corpora: Path, labels: Path, cache: Path, target: Path) -> None:
    documents = [*training_and_dev(corpora)[0], *read_documents([labels]).documents]
    student = new_resolver(_settings(_DISTILLING), singletons=False, cache=cache)
    pretrain(student, list(map(Example, documents)), _DISTILLING_EPOCHS, seed=0)
    with drafted_folder(target) as folder:
        student.save(folder)


def finish(corpora: Path, labels: Path, cache: Path, distilled: Path, target: Path) -> None:
    """On the gold labels, and on a share of the teacher's, so that it keeps their kinds of text."""
    gold, dev = training_and_dev(corpora)
    documents = [*gold, *read_documents([labels]).documents[::8]]
    student = continued_resolver(distilled, _settings(_FINISHING), False, cache)
    for epoch in train(student, list(map(Example, documents)), dev, _STOPPING, seed=0):
        print(f"starter: loss {epoch.loss:.4f}, dev F1 {epoch.dev_f1:.1f}")
    student.settings = _settings({})
    student.save(target)
    texts = {d.text_hash: d.id for d in (*gold, *contracts(corpora), *novels(corpora))}
    lines = (f"{text_hash} {name}\n" for text_hash, name in texts.items())
    (target / TRAINING_TEXTS).write_text("".join(lines), encoding="utf-8")


def _settings(changes: dict[str, object]) -> ModelSettings:
    return ModelSettings.model_validate(merged(SETTINGS, changes))
