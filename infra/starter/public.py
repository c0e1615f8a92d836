"""Sets that people labelled only in part: GAP, WinoBias and the e-mail threads of CEREC."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

from corefloop.annotation.example import Example
from corefloop.common.words import word_set
from corefloop.corpus.document import Document, Span
from corefloop.corpus.formats import marked
from corefloop.corpus.formats.source import Source
from corefloop.corpus.pronouns import PRONOUN_KINDS

Range = tuple[int, int]
_DEV_EVERY = 5  # Of WinoBias's pairs of sentences.
_A_STEP = 4  # Short passages that are trained on as one document.
_NEVER_IN_A_NAME = word_set("and or of to by for with from in on at as that when after than")


class Puzzle(NamedTuple):
    """A pronoun, the words that it stands for, and others that it does not."""

    text: str
    pronouns: list[Range]
    right: list[Range]
    wrong: list[Range]


def gap(corpora: Path, split: str) -> list[Puzzle]:
    """GAP's development set is trained on, and its validation set is the dev set."""
    file = corpora / f"gap/gap-{'development' if split == 'train' else 'validation'}.tsv"
    puzzles = []
    with file.open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            at = {key: int(row[f"{key}-offset"]) for key in ("Pronoun", "A", "B")}
            place = {key: (start, start + len(row[key])) for key, start in at.items()}
            right, wrong = (
                [place[key] for key in "AB" if row[f"{key}-coref"] == value]
                for value in ("TRUE", "FALSE")
            )
            puzzles.append(Puzzle(row["Text"], [place["Pronoun"]], right, wrong))
    return puzzles


def winobias(corpora: Path, split: str, kind: str = "*") -> list[Puzzle]:
    """`kind` is a pattern such as "anti*2". A sentence's variants are all in the same split."""
    puzzles = []
    for file in sorted((corpora / "winobias").rglob(f"{kind}.txt.dev")):
        for index, line in enumerate(file.read_text("utf-8").splitlines()):
            if (index // 2 % _DEV_EVERY == 0) == (split == "dev"):
                sentence = re.sub(r"\[(.*?)\]", r"{\1|a}", line.partition(" ")[2])
                text, (mentions,) = marked.unmarked(sentence)
                puzzles.append(Puzzle(text, mentions[1:], mentions[:1], []))
    return puzzles


def public_examples(corpora: Path) -> list[Example]:
    """WinoBias's sentences have no other mention of the person, so their gaps do say something."""
    return [
        *_packed("gap", gap(corpora, "train"), is_sparse=True),
        *_packed("winobias", winobias(corpora, "train"), is_sparse=False),
        *map(_thread, sorted((corpora / "cerec").rglob("*.conll"))),
    ]


def _packed(name: str, puzzles: list[Puzzle], *, is_sparse: bool) -> Iterator[Example]:
    Random(0).shuffle(puzzles)
    for first in range(0, len(puzzles), _A_STEP):
        text, entities, pronouns = "", list[list[Range]](), set[Range]()
        for puzzle in puzzles[first : first + _A_STEP]:
            own = [puzzle.pronouns + _cuts(puzzle, puzzle.right), _cuts(puzzle, puzzle.wrong)]
            shift = len(text)
            entities += [[(a + shift, b + shift) for a, b in entity] for entity in own if entity]
            pronouns.update((a + shift, b + shift) for a, b in puzzle.pronouns)
            text += f"{puzzle.text}\n\n"
        own_name = f"{name}-{first}"
        document = marked.labelled(own_name, text, entities, Source(Path(name), own_name))
        spans = chain.from_iterable(document.clusters or ())
        weights = {span: 1.0 for span in spans if document.characters(span) in pronouns}
        yield Example(document, weights, 0.0, is_sparse=is_sparse)


def _cuts(puzzle: Puzzle, names: Sequence[Range]) -> list[Range]:
    """GAP marks bare names. Ours may also hold a title, the rest of the name and a possessive."""
    text, cuts = puzzle.text, set[Range]()
    for start, end in names:
        starts, ends = [start], [end]
        while len(starts) < 4 and (word := re.search(r"\b([A-Za-z]+) $", text[: starts[-1]])):
            if word[1].lower() in _NEVER_IN_A_NAME or text[start:].lower().startswith("the "):
                break
            starts.append(word.start())
        while more := re.match(r" [A-Z][a-z]+\b|'s\b", text[ends[-1] :]):
            ends.append(ends[-1] + more.end())
        others = {*puzzle.pronouns, *puzzle.right, *puzzle.wrong} - {(start, end)}
        wider = ((a, b) for a in starts for b in ends)
        cuts.update((a, b) for a, b in wider if not any(a < d and c < b for c, d in others))
    return sorted(cuts)


def _thread(file: Path) -> Example:
    """Its people, of whom only the pronouns are learnt: its names are cut by other guidelines."""
    blocks = file.read_text("utf-8").split("\n\n")
    rows = [[line.split("\t") for line in block.splitlines() if "\t" in line] for block in blocks]
    entities: dict[str, list[Span]] = {}
    opened: dict[str, list[int]] = {}
    for at, row in enumerate(chain.from_iterable(rows)):
        for opens, entity, closes in re.findall(r"(\(?)(P\d+)\*?(\)?)", row[2]):
            if opens:
                opened.setdefault(entity, []).append(at)
            if closes and opened.get(entity):
                entities.setdefault(entity, []).append(Span(opened[entity].pop(), at + 1))
    document = Document(file.stem, tuple(tuple(row[0] for row in block) for block in rows if block))
    owners = {span: entity for entity, spans in entities.items() for span in spans}
    clusters = tuple(tuple(s for s in owners if owners[s] == entity) for entity in entities)
    linked = chain.from_iterable(cluster for cluster in clusters if len(cluster) > 1)
    weights = {span: 1.0 for span in linked if document.words(span).lower() in PRONOUN_KINDS}
    return Example(replace(document, clusters=clusters), weights, 0.0, is_sparse=True)
