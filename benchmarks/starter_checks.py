"""Checks of a model on text that is labelled only in part. `starter_scores.py` prints them."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import corpora
from corefloop import write
from corefloop.api import Model, Result
from corefloop.corpus.cuad import records
from corefloop.corpus.document import Document
from corefloop.model.starter import training_hashes

sys.path.append(str(Path(__file__).parents[1] / "infra"))
from starter.excerpts import whole_sources
from starter.public import Puzzle, Range, gap, winobias

TEST_CONTRACTS = 30  # The first by name.


def unseen_contracts(folder: Path, split: str) -> list[Document]:
    """Those of CUAD's hundred of which the starters have learnt no part."""
    every, learnt = corpora.contracts(folder), training_hashes()
    chosen = every[:TEST_CONTRACTS] if split == "test" else every[TEST_CONTRACTS:]
    return [document for document in chosen if document.text_hash not in learnt]


def parties(folder: Path, predicted: Sequence[Document]) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        write(predicted, file := Path(scratch, "predicted.jsonl"))
        said = subprocess.check_output([sys.executable, folder / "cuad/check_parties.py", file])
    return "{percent_right}%, {contracts_with_parties_merged} merged".format(**json.loads(said))


def applicants(model: Model, folder: Path, split: str) -> str:
    """The share of "the applicant" in whole judgments that is tied to the name that TAB gives."""
    facts = [case["metadata"]["provenance"] for case in records(folder / "tab/cases.jsonl")]
    surnames = {fact["doc_id"]: fact["applicant"].split()[-1] for fact in facts}
    shares = []
    for result in model.predict([d for d in whole_sources(folder, split) if d.id in surnames]):
        surname = surnames[result.document.id].casefold()
        named = {
            number
            for number, cluster in enumerate(result.clusters)
            if any(surname in mention.text.casefold() for mention in cluster)
        }
        uses = re.finditer(r"\b[Tt]he applicant\b(?! [Cc]ompany)", result.text)
        if surname in result.text.casefold() and (
            found := [_entity(result, u.span()) for u in uses]
        ):
            shares.append(sum(entity in named for entity in found) / len(found))
    return f"{100 * sum(shares) / len(shares):.1f}% in {len(shares)} judgments"


def gap_f1(model: Model, folder: Path) -> str:
    puzzles = gap(folder, "dev")
    counts = {"all": [0, 0], "masculine": [0, 0], "feminine": [0, 0]}  # Twice the hits, and all.
    for puzzle, result in zip(puzzles, model.predict([p.text for p in puzzles]), strict=True):
        pronoun = puzzle.text[slice(*puzzle.pronouns[0])].lower()
        hits, false = (_tied(result, puzzle, names) for names in (puzzle.right, puzzle.wrong))
        for key in ("all", "masculine" if pronoun in ("he", "him", "his") else "feminine"):
            counts[key][0] += 2 * hits
            counts[key][1] += hits + false + len(puzzle.right)
    return ", ".join(f"{key} {100 * a / b:.1f}" for key, (a, b) in counts.items())


def winobias_accuracy(model: Model, folder: Path, kind: str) -> str:
    puzzles = winobias(folder, "dev", kind)
    results = zip(puzzles, model.predict([puzzle.text for puzzle in puzzles]), strict=True)
    return f"{100 * sum(_tied(r, p, p.right) for p, r in results) / len(puzzles):.1f}"


def _tied(result: Result, puzzle: Puzzle, names: Sequence[Range]) -> int:
    own = _entity(result, puzzle.pronouns[0])
    return sum(own is not None and _entity(result, name) == own for name in names)


def _entity(result: Result, place: Range) -> int | None:
    """That of the narrowest mention that holds these characters."""
    holding = [
        (mention.end - mention.start, number)
        for number, cluster in enumerate(result.clusters)
        for mention in cluster
        if mention.start <= place[0] and place[1] <= mention.end
    ]
    return min(holding)[1] if holding else None
