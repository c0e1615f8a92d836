"""`accurate` learns the labelled data, and `fast` learns that and `accurate`'s labels.

Each first trains its network over the frozen encoder, and then an adapter with it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from corefloop.annotation.decoding import decode
from corefloop.annotation.example import Example
from corefloop.common.files import drafted_folder
from corefloop.common.progress import track
from corefloop.corpus.formats import read_documents, write_documents
from corefloop.model.interface import Resolver
from corefloop.model.judging import ByF1
from corefloop.model.resolver import load_resolver, new_resolver
from corefloop.model.settings import ModelSettings
from starter.labelled import training_and_dev, written
from starter.public import public_examples
from starter.tuning import AdapterTrainer
from starter.unlabelled import unlabelled_passages

_FROZEN = {"rules": True, "optimiser": {"fine_tune": "never"}}
ACCURATE = _FROZEN | {
    "preset": "accurate",
    "encoder": {"revision": "e2da8e2f811d1448a5b465c236feacd80ffbac7b"},
}
FAST = _FROZEN | {"encoder": {"revision": "a50ef00143b4d5391434df20ae11632588ac25be"}}
TUNING = {
    "accurate": {"learning_rate": 4e-4, "encoder_learning_rate": 3e-4, "frozen_layers": 5},
    "fast": {"learning_rate": 5e-4, "encoder_learning_rate": 7e-4},
}
EPOCHS = {"accurate-frozen": 5, "accurate": 2, "fast-frozen": 4, "fast": 1}


def train_accurate(corpora: Path, work: Path) -> Path:
    examples, judge = labelled(corpora)
    return _train("accurate", ACCURATE, examples, examples, judge, work)


def label(teacher_folder: Path, corpora: Path, work: Path) -> None:
    """Write a file for each passage that has none, with the teacher's labels."""
    teacher = load_resolver(teacher_folder, quantised=False)
    for passage in track(unlabelled_passages(corpora), "Labelling"):
        if not (path := work / "labels" / f"{passage.id}.jsonl").exists():
            write_documents([passage.labelled(decode(teacher.score(passage)))], path)


def train_fast(corpora: Path, work: Path) -> Path:
    """It ends mostly on the given labels."""
    examples, judge = labelled(corpora)
    taught = list(map(Example, read_documents([work / "labels"]).documents))
    return _train("fast", FAST, examples + taught, examples + taught[::8], judge, work)


def labelled(corpora: Path) -> tuple[list[Example], ByF1]:
    documents, dev = training_and_dev(corpora)
    return [*map(Example, documents + written("short")), *public_examples(corpora)], ByF1(dev)


def _train(
    name: str,
    settings: dict[str, Any],
    first: Sequence[Example],
    second: Sequence[Example],
    judge: ByF1,
    work: Path,
) -> Path:
    network = train_frozen(name, settings, first, judge, work)
    return run_stage(
        partial(AdapterTrainer, optimiser=TUNING[name]), network, second, judge, work / name
    )


def train_frozen(
    name: str, settings: dict[str, Any], examples: Sequence[Example], judge: ByF1, work: Path
) -> Path:
    def frozen(start: Path | None) -> Resolver:
        if start:
            return load_resolver(start, work / "cache", quantised=False)
        return new_resolver(ModelSettings.model_validate(settings), False, work / "cache")

    return run_stage(frozen, None, examples, judge, work / f"{name}-frozen")


def run_stage(
    begin: Callable[[Any], Resolver],
    start: Path | None,
    examples: Sequence[Example],
    judge: ByF1,
    work: Path,
) -> Path:
    """Each epoch's model is kept in `work`, and training resumes after the last. Gives that one."""
    folders = [work / f"epoch-{number + 1}" for number in range(EPOCHS[work.name])]
    done = [folder for folder in folders if folder.exists()]
    if due := folders[len(done) :]:
        model = begin(done[-1] if done else start)
        losses = islice(model.epochs(examples, seed=len(done)), len(due))
        for folder, loss in zip(due, losses, strict=True):
            with drafted_folder(folder) as draft:
                model.save(draft)
            score = judge.score(model)
            print(f"{work.name}, {folder.name}: loss {loss:.4f}, dev F1 {score:.1f}", flush=True)
    return folders[-1]
