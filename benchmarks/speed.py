"""Tokens a second of both starters and of AllenNLP, on the same documents with the same threads.

OMP_NUM_THREADS=1 python benchmarks/speed.py ONTOGUM [DOCUMENTS]

Training is of a new model of each preset. Its later epochs run on cached word vectors. Prediction
runs from words to clusters with nothing cached, by the starter, or by the AllenNLP model just
trained. It is the median of the rounds.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

import corefloop
import corpora
from corefloop.annotation.example import Example
from corefloop.corpus.document import Document
from corefloop.model.resolver import new_resolver
from corefloop.model.settings import ModelSettings
from corefloop_pipelines.study.records import hardware


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def speeds(preset: str, documents: Sequence[Document], rounds: int) -> tuple[float, float, float]:
    """The first epoch, the median of the later ones, and prediction."""
    tokens = sum(map(len, documents))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        resolver = new_resolver(ModelSettings.parse({"preset": preset}, preset), False, folder)
        epochs = resolver.epochs(list(map(Example, documents)), seed=0)
        first, *later = [seconds(epochs.__next__) for _ in range(1 + rounds)]
        resolver.save(folder)
        model = corefloop.load(folder if preset == "allennlp" else preset)
        model.predict(Document("warm-up", documents[0].sentences[:3]))
        predicting = [seconds(lambda: model.predict(documents)) for _ in range(rounds)]
    return tokens / first, tokens / median(later), tokens / median(predicting)


def main(folder: Path, count: int) -> None:
    train = corpora.read("ontogum", folder).splits["train"]
    documents = train[:: len(train) // count][:count]
    print(f"{hardware()}; {count} documents, {sum(map(len, documents)):,} tokens")
    print("| Tokens a second | First epoch | Later epochs | Prediction |\n|---|---:|---:|---:|")
    results = {}
    for preset, rounds in (("accurate", 3), ("fast", 5), ("allennlp", 1)):
        results[preset] = speeds(preset, documents, rounds)
        print(f"| `{preset}` | {' | '.join(f'{n:,.0f}' for n in results[preset])} |", flush=True)
    theirs = results.pop("allennlp")
    for preset, ours in results.items():
        ratios = (f"{one / other:.1f}×" for one, other in zip(ours, theirs, strict=True))
        print(f"| `{preset}` against AllenNLP | {' | '.join(ratios)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 10)
