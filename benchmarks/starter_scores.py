"""The starter's CoNLL F1 with and without its rules, as `predict` runs it. Singletons don't count.

python benchmarks/starter_scores.py CORPORA dev|test

"In four parts" has the network read each quarter of a document alone. The rules then read the
whole, so that row shows how well they join entities across a distance.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np
from corefloop.model.rules.applying import score_with_rules

import corpora
from corefloop.annotation.decoding import decode
from corefloop.annotation.scores import NO_CANDIDATE, Scores
from corefloop.corpus.document import Document, Span
from corefloop.corpus.sample import read_sample
from corefloop.evaluation.metrics import evaluate
from corefloop.model.interface import Resolver
from corefloop.model.resolver import load_resolver
from corefloop.model.starter import STARTER


def in_parts(network: Resolver, document: Document) -> Scores:
    size = -(-len(document.sentences) // 4)
    cuts = range(0, len(document.sentences), size)
    parts = [Document("part", document.sentences[at : at + size]) for at in cuts]
    scored = list(map(network.score, parts))
    tokens = accumulate(map(len, parts), initial=0)
    rows = accumulate((len(scores.spans) for scores in scored), initial=0)
    spans, antecedents = [], []
    for scores, token, row in zip(scored, tokens, rows, strict=False):
        spans += [Span(token + start, token + end) for start, end in scores.spans]
        antecedents.append(scores.antecedents + row * (scores.antecedents != NO_CANDIDATE))
    return replace(
        scored[0],
        spans=tuple(spans),
        antecedents=np.concatenate(antecedents),
        links=np.concatenate([scores.links for scores in scored]),
        mentions=np.concatenate([scores.mentions for scores in scored]),
    )


def f1(documents: Sequence[Document], score: Callable[[Document], Scores]) -> float:
    pairs = ((d.clusters or (), decode(score(d.unlabelled()))) for d in documents)
    return evaluate(pairs, singletons=False).conll_f1


def main(folder: Path, split: str) -> None:
    starter, network = (load_resolver(STARTER, quantised=True) for _ in range(2))
    network.settings = network.settings.model_copy(update={"rules": False})
    ontogum, litbank = (corpora.read(c, folder / c).splits[split] for c in ("ontogum", "litbank"))
    whole = network.score, starter.score
    rows = {
        "OntoGUM, the five unseen genres": (corpora.unseen_genres(ontogum), whole),
        "OntoGUM, all genres": (ontogum, whole),
        "LitBank": (litbank, whole),
        "LitBank, in four parts": (
            litbank,
            (
                lambda d: in_parts(network, d),
                lambda d: score_with_rules(d, lambda _: in_parts(network, d)),
            ),
        ),
        "The sample": (read_sample().splits[split], whole),
    }
    print("| Set | Documents | Network alone | With the rules |\n|---|---:|---:|---:|")
    for name, (documents, scorers) in rows.items():
        cells = " | ".join(f"{f1(documents, score):.1f}" for score in scorers)
        print(f"| {name} | {len(documents)} | {cells} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
