"""A workspace's champion as `predict` runs it: on its own dev and test sets, and on the sample.

python benchmarks/scores.py WORKSPACE

The sample's genres are text and labels of a kind that a public corpus's model has not seen.
"""

import sys
from collections import defaultdict
from itertools import chain

from corefloop.corpus.sample import read_sample
from corefloop.evaluation.metrics import evaluate
from corefloop_pipelines.admin.predicting import predict
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.workspace.folder import Workspace


def main(workspace: Workspace) -> None:
    sets = defaultdict(list)
    for entry in workspace.documents.listings(Role.DEV, Role.TEST):
        sets[str(entry.role)].append(workspace.documents.labelled(entry.id))
    for document in chain.from_iterable(read_sample().splits.values()):
        sets[f"sample: {document.id.partition('_')[0]}"].append(document)
    print("| Set | Documents | F1 |\n|---|---:|---:|")
    for name, keys in sets.items():
        responses = [result.document for result in predict(workspace, keys, None)]
        pairs = [(k.clusters or (), r.clusters or ()) for k, r in zip(keys, responses, strict=True)]
        f1 = evaluate(pairs, singletons=workspace.singletons).conll_f1
        print(f"| {name} | {len(keys)} | {f1:.2f} |", flush=True)


if __name__ == "__main__":
    main(Workspace.open(sys.argv[1]))
