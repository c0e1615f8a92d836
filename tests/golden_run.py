"""A small run of every protocol, selector and kind of query, and what it asked and trained on.

`make golden` records it in tests/golden. It refuses a change unless RESULTS_VERSION is raised.
"""

import hashlib
import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from unittest import mock

import yaml

from corefloop.annotation.answers import Answer, Review, Verdict
from corefloop.annotation.example import Example
from corefloop.corpus.document import Span
from corefloop.corpus.sample import read_sample
from corefloop.model import resolver
from corefloop.model.settings import ModelSettings
from corefloop_pipelines.admin.creation import create_workspace
from corefloop_pipelines.runs import labelled_set
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.session.draft import draft_folder
from corefloop_pipelines.session.schedule import sessions_due
from corefloop_pipelines.session.steps import STEPS
from corefloop_pipelines.settings.results_version import RESULTS_VERSION
from helpers import add, make_tiny_encoder, without_starter

FOLDER = Path(__file__).with_name("golden")
SETTINGS = {
    "schedule": {"seed_share": 0.25, "session_share": 0.4, "queries_per_document": 6},
    "stopping": {"max_epochs": 1},
    "passage": {"tokens": 80},
}
PAIRS = ("pairwise", "exp0", "exp0-qbc", "exp0-random", "exp1", "exp2", "exp3", "exp5")
# How many sessions each runs. None is all of them, with the training afresh.
EXPERIMENTS = dict.fromkeys((*PAIRS, "whole-documents", "hours", "live"), 1)
EXPERIMENTS |= {"exp4": None, "best": None, "long-passages": None}
HOURS = {"defaults": "paper", "selector": "score", "recipe": "weighted", "schedule": {"hours": 0.2}}


def make_workspace(folder):
    sample = read_sample()
    sizes = {"train": 8, "dev": 2, "test": 2}
    splits = {name: documents[: sizes[name]] for name, documents in sample.splits.items()}
    workspace = without_starter(
        create_workspace(folder, replace(sample, splits=splits), Path("fast"))
    )
    workspace.settings_file.write_text(yaml.safe_dump(SETTINGS))
    (workspace.experiments / "hours.yaml").write_text(yaml.safe_dump(HOURS))
    for name in ("exp1", "exp0-qbc"):  # They differ from exp0 only in the less obvious queries.
        with (workspace.experiments / f"{name}.yaml").open("a") as settings:
            settings.write("schedule: {queries_per_document: 25}\n")
    own = sample.splits["train"][8:11]
    add(workspace, [document.unlabelled() for document in own])
    workspace.answers.append("live", peoples_answers(*own))
    return workspace


def peoples_answers(asked, reviewed, held_out):
    (first, second, *_), (other, *_) = [c for c in asked.clusters if len(c) > 1][:2]
    passage = Span(0, reviewed.sentence_spans[3].end)
    inside = (tuple(span for span in c if span.within(passage)) for c in reviewed.clusters)
    return [
        Answer(asked.id, second, first, Verdict.YES),
        Answer(asked.id, other, first, Verdict.NO),
        Review(reviewed.id, passage, tuple(filter(None, inside))),
        Review(held_out.id, Span(0, len(held_out)), held_out.clusters, held_out=True),
    ]


def run_experiment(workspace, name):
    """Lines of text, so that a difference is easy to read."""
    lines, data = [], draft_folder(workspace, name) / "data"
    with mock.patch.dict(resolver.BACK_ENDS, fast="rule_model:RuleModel"):
        for session in sessions_due(workspace, name, 0, EXPERIMENTS[name]):
            for step in STEPS:
                step(str(workspace.root), name)
            lines += [f"# {session}"]
            lines += [
                a for a in map(answer_line, labelled_set.read_answers(data)) if a not in lines
            ]
            lines += [labels_line("labels", e) for e in labelled_set.read_examples(data)]
            lines += [labels_line("guesses", e) for e in labelled_set.read_guessed(data)]
            measures = chosen_run(workspace, name).sessions[-1].measures
            shown = ("dev_f1", "test_f1", "labelled_f1", "total_annotator_hours", "new_links")
            shown += ("labels_per_query",)
            lines += [" ".join(f"{m} {measures[m]:.4f}" for m in shown if m in measures)]
    return lines


def answer_line(answer):
    record = answer.to_record()
    if not isinstance(answer, Answer):
        record["clusters"] = [[span.inclusive for span in group] for group in answer.groups]
    fields = ("document_id", "proform", "candidate", "verdict", "mentions", "scope", "edited")
    fields += ("passage", "exempt", "clusters")
    return json.dumps([record[name] for name in fields if name in record], separators=(",", ":"))


def labels_line(heading, example):
    document = example.document
    labels = [document.clusters, sorted(example.weights.items()), example.default_weight]
    digest = hashlib.sha256(json.dumps([*labels, example.reviewed]).encode()).hexdigest()[:16]
    return f"{heading} of {document.id}: {sum(map(len, document.clusters))} mentions, {digest}"


def network_losses(encoder):
    """Of the real network's first epochs. Processors round differently, so these are not exact."""
    settings = {"name": str(encoder), "layers": [0, 2], "window": 64, "precision": "float32"}
    model = resolver.new_resolver(
        ModelSettings(device="cpu", encoder=settings, network={"hidden": 64, "dropout": 0}), False
    )
    epochs = model.epochs(list(map(Example, read_sample().splits["train"][:3])), 0)
    return [next(epochs), next(epochs)]


def are_close(losses, recorded):
    return all(abs(new / old - 1) < 0.005 for new, old in zip(losses, recorded, strict=True))


def recorded_facts():
    return json.loads((FOLDER / "facts.json").read_text())


def record():
    with tempfile.TemporaryDirectory() as scratch:
        workspace = make_workspace(Path(scratch, "workspace"))
        runs = {FOLDER / f"{name}.txt": run_experiment(workspace, name) for name in EXPERIMENTS}
        losses = network_losses(make_tiny_encoder(Path(scratch, "encoder"), read_sample()))
    if (facts := recorded_facts())["results_version"] == RESULTS_VERSION:
        changed = [p.stem for p in runs if p.exists() and p.read_text().splitlines() != runs[p]]
        changed += [] if are_close(losses, facts["network_losses"]) else ["the network"]
        if changed:
            sys.exit(f"{', '.join(changed)} changed. Raise RESULTS_VERSION, or undo the change.")
        losses = facts["network_losses"]
    for path, lines in runs.items():
        path.write_text("\n".join(lines) + "\n")
    facts = {"results_version": RESULTS_VERSION, "network_losses": losses}
    (FOLDER / "facts.json").write_text(json.dumps(facts) + "\n")


if __name__ == "__main__":
    record()
