"""`corefloop find` on CUAD's contracts, against the parties that CUAD's lawyers listed.

python benchmarks/finding.py FOLDER [dev|test]

FOLDER has the contracts in txt/ and more/, and parties.tsv. All are searched, and no model has read
any. The table's contracts take turns in two parts: choices were made on dev, and test is reported.
Each party of a part is searched for by its name as the table has it.
"""

import csv
import os
import re
import shutil
import sqlite3
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import numpy as np

import team
from corefloop.corpus.formats import read_documents
from corefloop_pipelines.live.entity_index import EntityIndex
from corefloop_pipelines.live.parties import find
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.store.documents import Role
from corefloop_pipelines.study.records import hardware
from corefloop_pipelines.workspace.adding import add_documents
from corefloop_pipelines.workspace.folder import DATABASE, Workspace

TIMED_NAMES, TERMS = 6, ("the Supplier", "Licensee", "the Company")
SHORT = {"incorporated": "inc", "corporation": "corp", "limited": "ltd", "company": "co"}


def squeezed(text: str) -> str:
    """The judge's own way to compare names, which shares no code with the search."""
    words = re.findall(r"[^\W_]+", text.casefold())
    return "".join(SHORT.get(word, word) for word in words if word not in ("the", "and"))


def parties(table: Path, part: str) -> dict[tuple[str, str], set[str]]:
    """Each document's parties and their terms, but for names that are blanked out."""
    with table.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    chosen = sorted({row["document"] for row in rows})[part == "test" :: 2]
    found = defaultdict(set)
    for row in rows:
        if row["document"] in chosen and squeezed(row["name"]):
            found[row["document"], row["name"]].add(squeezed(row["term"]))
    return found


def score(workspace: Workspace, listed: dict[tuple[str, str], set[str]]) -> Counter[str]:
    """A document is false if its text lacks the name, and missed if it has it and is not listed."""
    index, counts = EntityIndex.of(PoolDocuments.of(workspace)), Counter[str]()
    texts = {name: squeezed(workspace.documents.text(name)) for name in index.documents}
    for (document, name), terms in listed.items():
        found, sought = find(index, name), squeezed(name)
        own = [one.entity for one in found if one.document_id == document]
        shown = {one.document_id for one in found} - {document}
        having = {other for other, text in texts.items() if sought in text} - {document}
        is_right = bool(own) and not terms.isdisjoint(map(squeezed, own[0].terms))
        counts["Parties"] += 1
        counts["… whose name is in their contract's text"] += sought in texts[document]
        counts["Found in their contract"] += bool(own)
        counts["… first, and with a right term"] += is_right
        counts["Other contracts that have the name"] += len(having)
        counts["… found"] += len(having & shown)
        counts["False contracts, which do not have the name"] += len(shown - having)
        if not is_right or having != shown:
            said = [(entity.name, entity.terms) for entity in own]
            print(document, name, said, having - shown, shown - having, file=sys.stderr)
    return counts


def seconds(root: Path, words: str, *, as_released: bool) -> tuple[float, float]:
    """Of the whole command: by the clock, and of processor time.

    `as_released` first takes out the index, as it was before migration 0006.
    """
    if as_released:
        with closing(sqlite3.connect(root / DATABASE, isolation_level=None)) as database:
            database.execute("DROP TABLE named_entities")
            database.execute("UPDATE alembic_version SET version_num = '0005'")
    start, used = time.perf_counter(), sum(os.times()[2:4])
    team.corefloop("-w", root, "find", words, "--json")
    return time.perf_counter() - start, sum(os.times()[2:4]) - used


def main(folder: Path, part: str, scratch: Path) -> None:
    workspace, listed = team.workspace(scratch, []), parties(folder / "parties.tsv", part)
    added = add_documents(workspace, read_documents([folder / "txt", folder / "more"]), Role.POOL)
    workspace.database.close()
    older = shutil.copytree(workspace.root, scratch / "older")
    print(f"{hardware()}\n{added.count} contracts, {part} part\n\n| | Count |\n|---|---:|")
    for what, count in score(workspace, listed).items():
        print(f"| {what} | {count} |")
    names = [name for _, name in listed][:: len(listed) // TIMED_NAMES][:TIMED_NAMES]
    searches = {f"The slowest of {len(names)} names": names, **{term: [term] for term in TERMS}}
    print("\n| Seconds (of processor time) | After `add` | With no index |\n|---|---:|---:|")
    for heading, every in searches.items():
        cells = []
        for root in (workspace.root, older):
            taken = [seconds(root, words, as_released=root == older) for words in every]
            cells.append("{:.2f} ({:.2f})".format(*np.max(taken, axis=0)))
        print(f"| {heading} | {' | '.join(cells)} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), sys.argv[2] if sys.argv[2:] else "test", Path(temporary))
