"""The sentences and documents of CoNLL-U and the formats built on it, and their text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from corefloop.corpus.formats.source import Source


@dataclass
class Sentence:
    comments: dict[str, str] = field(default_factory=dict)
    comment_lines: list[str] = field(default_factory=list)
    rows: list[tuple[int, str]] = field(default_factory=list)


def documents(source: Source) -> Iterator[tuple[str, list[Sentence]]]:
    """Each document's id and sentences."""
    nameless = 0
    for sentences in _groups(source):
        comments = sentences[0].comments
        if not (name := comments.get("newdoc id") or comments.get("doc_key")):
            nameless += 1
            name = source.name if nameless == 1 else f"{source.name}-{nameless}"
        yield name, sentences


def surface(
    tokens: list[str], gaps: list[str]
) -> tuple[str, tuple[tuple[int, int], ...]] | tuple[None, None]:
    """The text and offsets, given what follows each token. None where that is always a space."""
    if set(gaps[:-1]) <= {" "}:
        return None, None
    offsets, at = [], 0
    for token, gap in zip(tokens, gaps, strict=True):
        offsets.append((at, at + len(token)))
        at += len(token) + len(gap)
    return "".join(map(str.__add__, tokens, [*gaps[:-1], ""])), tuple(offsets)


def _groups(source: Source) -> Iterator[list[Sentence]]:
    sentences: list[Sentence] = []
    sentence = Sentence()
    for filled, lines in groupby(source.lines(), key=lambda item: bool(item[1].strip())):
        for number, line in lines if filled else ():
            line = line.lstrip(" \ufeff")  # joined files keep their byte-order marks
            if line.startswith("#"):
                key, _, value = line[1:].partition("=")
                sentence.comments[" ".join(key.split())] = value.strip()
                sentence.comment_lines.append(line.rstrip())
            else:
                sentence.rows.append((number, line))
        if sentence.rows:
            if sentences and sentence.comments.keys() & {"newdoc", "newdoc id"}:
                yield sentences
                sentences = []
            sentences.append(sentence)
            sentence = Sentence()
    if sentences:
        yield sentences
