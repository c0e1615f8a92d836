"""A workspace's champion on the sample, by genre: text and labels of a kind it has not seen.

python benchmarks/genres.py WORKSPACE
"""

import sys
from collections import defaultdict
from pathlib import Path

from corefloop.corpus.sample import read_sample
from corefloop.evaluation.metrics import evaluate
from corefloop_pipelines.outputs import predict
from corefloop_pipelines.workspace import Workspace


def main(root: Path) -> None:
    documents = [document for split in read_sample().splits.values() for document in split]
    genres = defaultdict(list)
    for key, response in zip(
        documents, predict(Workspace.open(root), documents, None), strict=True
    ):
        genres[key.id.partition("_")[0]].append((key.clusters or (), response.clusters or ()))
    print("| Genre | Documents | F1 |\n|---|---:|---:|")
    for genre, pairs in sorted(genres.items()):
        print(f"| {genre} | {len(pairs)} | {evaluate(pairs, singletons=False).conll_f1:.1f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
