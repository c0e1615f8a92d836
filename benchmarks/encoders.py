"""Dev F1 and speed of candidate encoders, each trained for six epochs on a third of OntoGUM.

python benchmarks/encoders.py ONTOGUM [NAME:LAYER,LAYER[:PRECISION] ...]
"""

import sys
import tempfile
import time
from pathlib import Path

import corpora
from corefloop.annotation.example import Example
from corefloop.corpus.splits import Corpus
from corefloop.model.judging import ByF1
from corefloop.model.resolver import new_resolver
from corefloop.model.settings import ModelSettings, Stopping
from corefloop.model.training import TrainingPlan, train
from corefloop_pipelines.study.records import hardware

CANDIDATES = (
    "sentence-transformers/all-MiniLM-L6-v2:2,4",
    "sentence-transformers/all-MiniLM-L12-v2:3,5",
    "sentence-transformers/all-MiniLM-L12-v2:3,5:int8",
    "distilbert/distilroberta-base:3,5",
    "answerdotai/ModernBERT-base:9,15",
    "FacebookAI/roberta-base:5,8,10",
)


def measure(candidate: str, corpus: Corpus) -> str:
    name, layers, precision, *_ = [*candidate.split(":"), "auto"]
    encoder = {"name": name, "layers": layers.split(","), "precision": precision}
    settings = ModelSettings.parse({"encoder": encoder}, candidate)
    examples, dev = list(map(Example, corpus.splits["train"][::3])), corpus.splits["dev"]
    with tempfile.TemporaryDirectory() as cache:
        resolver = new_resolver(settings, corpus.singletons, Path(cache))
        start = time.process_time()
        for document in dev:
            resolver.score(document)
        speed = sum(map(len, dev)) / (time.process_time() - start)
        stopping = Stopping(patience=6, max_epochs=6)
        plan = TrainingPlan(settings, examples, stopping, corpus.singletons, judge=ByF1(dev))
        epochs = train(plan, 0, Path(cache))[1].epochs
    f1 = max(epoch.dev_f1 for epoch in epochs)
    return f"| `{name}` | {layers} | {precision} | {f1:.1f} | {speed:,.0f} |"


def main(folder: Path, candidates: list[str]) -> None:
    corpus = corpora.read("ontogum", folder)
    print(hardware())
    print("| Encoder | Layers | Precision | Dev F1 | Tokens scored a CPU second |")
    print("|---|---|---|---:|---:|")
    for candidate in candidates or CANDIDATES:
        print(measure(candidate, corpus), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
