"""The teacher: `accurate`, over a frozen RoBERTa."""

from pathlib import Path

from corefloop.annotation.decoding import decode
from corefloop.annotation.example import Example
from corefloop.common.files import drafted_folder
from corefloop.common.progress import track
from corefloop.corpus.formats import write_documents
from corefloop.model.judging import ByF1
from corefloop.model.resolver import load_resolver
from corefloop.model.settings import ModelSettings, Stopping
from corefloop.model.training import TrainingPlan, train
from starter.labelled import training_and_dev
from starter.unlabelled import unlabelled_passages

SETTINGS = {"preset": "accurate", "optimiser": {"fine_tune": "never"}, "rules": True}
STOPPING = Stopping(patience=2, max_epochs=6)


def train_teacher(corpora: Path, cache: Path, target: Path) -> None:
    documents, dev = training_and_dev(corpora)
    settings, examples = ModelSettings.model_validate(SETTINGS), list(map(Example, documents))
    teacher, outcome = train(TrainingPlan(settings, examples, STOPPING, judge=ByF1(dev)), 0, cache)
    for epoch in outcome.epochs:
        print(f"teacher: loss {epoch.loss:.4f}, dev F1 {epoch.dev_f1:.1f}")
    with drafted_folder(target) as folder:
        teacher.save(folder)


def label(teacher_folder: Path, corpora: Path, target: Path) -> None:
    """Write a file for each passage that has none, with the teacher's labels."""
    teacher = load_resolver(teacher_folder, quantised=False)
    for passage in track(list(unlabelled_passages(corpora)), "Labelling"):
        if not (path := target / f"{passage.id}.jsonl").exists():
            write_documents([passage.labelled(decode(teacher.score(passage)))], path)
