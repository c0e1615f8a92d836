"""Time and peak memory of a session's selection, against the size of the pool.

Usage: python benchmarks/selection.py [--sizes 200 2000 20000] [--tokens 60]

Each size gets a new workspace, a cold cache and a process of its own. It runs the annotate step of
`long-passages`, which encodes, scores and ranks the pool, and labels for an hour. The pool's
documents are runs of the sample's sentences, each made unique by a heading.
"""

import argparse
import resource
import shutil
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path

from corefloop.corpus.document import Document, sorted_clusters
from corefloop.corpus.sample import read_sample
from corefloop_pipelines.admin.creation import create_workspace
from corefloop_pipelines.runs.records import read_runs
from corefloop_pipelines.session import steps
from corefloop_pipelines.session.schedule import sessions_due
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.study.records import hardware
from corefloop_pipelines.workspace.folder import Workspace

SETTINGS = "schedule: {seed_share: 1, sessions: 1, hours: 1}\nstopping: {max_epochs: 3}\n"


def pool(tokens: int) -> Iterator[Document]:
    for number, source in enumerate(cycle(read_sample().splits["train"])):
        count = sum(sentence.start < tokens - 10 for sentence in source.sentence_spans)
        end, heading = source.sentence_spans[count - 1].end, ("Item", str(number), ".")
        clusters = sorted_clusters(
            [(start + 3, stop + 3) for start, stop in entity if stop <= end]
            for entity in source.clusters or ()
        )
        yield Document(f"pool-{number}", (heading, *source.sentences[:count]), clusters=clusters)


def select(root: Path) -> tuple[float, float, float]:
    """Seconds, processor seconds, and peak gigabytes."""
    import corefloop.model.span_ranker  # noqa: F401 - importing torch is not selection

    began, used = time.monotonic(), time.process_time()
    for _ in sessions_due(Workspace.open(root), "long-passages", 0, 1):
        steps.annotate(str(root), "long-passages")
        break
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    return time.monotonic() - began, time.process_time() - used, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 2000, 20000])
    parser.add_argument("--tokens", type=int, default=60, help="About so many a document.")
    options = parser.parse_args()
    print(hardware())
    with tempfile.TemporaryDirectory() as scratch:
        seeded = create_workspace(Path(scratch, "seeded"), read_sample())
        seeded.settings_file.write_text(SETTINGS)
        for _ in sessions_due(seeded, "long-passages", 0, 0):
            for step in steps.STEPS:
                step(str(seeded.root), "long-passages")
        seeded.database.close()
        for size in options.sizes:
            workspace = Workspace.open(shutil.copytree(seeded.root, Path(scratch, str(size))))
            documents = list(islice(pool(options.tokens), size))
            workspace.documents.add(documents, Role.POOL, added=True)
            [run] = read_runs(workspace)
            run.plan.batches = [[document.id for document in documents]]
            run.save(workspace)
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                seconds, used, peak = process.submit(select, workspace.root).result()
            print(
                f"{size:,} documents, {sum(map(len, documents)):,} tokens: {seconds:.0f} s "
                f"({used:.0f} s of processor time, {1000 * used / size:.0f} ms a document), "
                f"{peak:.2f} GB",
                flush=True,
            )
            shutil.rmtree(workspace.root)


if __name__ == "__main__":
    main()
