"""Reading CoNLL-2012 and its dialects: a token a line, with coreference in the last column.

- Documents run from `#begin document (name); part 000` to `#end document`. The name, its brackets
  and the part are optional, and so are both lines in a file of one document.
- Part 0 has the id `name`, and part 1 the id `name/part001`, so that writing restores the header.
- Rows are split at tabs if they have any (LitBank's last column can be empty), else at spaces.
- The word follows the column that numbers the tokens. With no such column, it is in column 4 of
  five or more, and otherwise next to the last. Where it is in column 4 of twelve or more, the
  speaker is in column 10.
- After CoNLL-U's columns, multi-word lines and empty nodes are not tokens, and `# newdoc id`
  serves for `#begin document`.
- Entity ids are any text, such as `(person-1`, with `|`, `_` or nothing between brackets. A
  mention's inner tokens may repeat its id without a bracket. Stars, as in `(1*)`, are passed over,
  and `*)` closes the latest mention.
- Treebank escapes (`-LRB-`, `/.`) are undone in rows that have a part of speech.
- Column 9 of a file that we wrote may list mentions that brackets cannot hold, as
  `Crossing=entity:length`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from corefloop.corpus.document import Document, Span
from corefloop.corpus.formats.brackets import BracketMatcher, split_brackets
from corefloop.corpus.formats.entities import distinct
from corefloop.corpus.formats.source import Malformed, Source, quoted
from corefloop.corpus.formats.word_column import NOT_A_TOKEN, check_words, word_column

TREEBANK_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"/.": ".", "/?": "?", "/-": "-"},
}
_BEGIN = re.compile(r"#\s*begin document\b(.*)")
_END = re.compile(r"#\s*end document\b")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s*id\s*=)?(.*)")
_JOINING_UNDERSCORE = re.compile(r"(?<=\))_|_(?=\()")
_HEADER = re.compile(r"\((.*)\)(?:;? *part +(\d{1,9}))?;?|(.*?)(?:; *part +(\d{1,9}))?;?")
_PART = re.compile(r"(.+)/part(?!000)([0-9]{3})")
_CROSSING = re.compile(r"(\d+):(\d{1,9})")
_LAST_CELL = re.compile(r"[-_]|(?:\|?(?:\((?:[a-z]+-)?\d[^()|]*+\)?|(?:[a-z]+-)?\d[^()|]*+\)))++")
_SYNTAX = re.compile(r"(?:\([A-Z][-A-Z_]*\d?)+\*\)*")  # "(TOP(S(NP*" or "(ARG0*)"
_NAMELESS_END = re.compile(r"(?<![^)|])\)")
_BLANK = frozenset(("", "-", "_", "*"))

Lines = list[tuple[int, str]]
Rows = list[tuple[int, list[str]]]


def recognises(lines: list[str]) -> bool:
    if any(_BEGIN.match(line) for line in lines):
        return True
    rows = [line.split() for line in lines if not line.startswith("#")]
    ends = ["-" if re.fullmatch(r"\*\)*", row[-1]) else _barred(row[-1]) for row in rows]
    opened = set(re.findall(r"\((\d+)", " ".join(ends)))
    return (
        len(rows) > 1
        and len({len(row) > 4 for row in rows}) == 1
        and all(len(row) > 1 for row in rows)
        and all(_LAST_CELL.fullmatch(p) or p in opened for end in ends for p in end.split("|"))
        and any(end in "-_" for end in ends)
        and (any("(" in end for end in ends) or all(any(map(str.isdecimal, r)) for r in rows))
    )


def has_mentions(lines: list[str]) -> bool:
    """CoNLL-U's own rows end in "_" or in attributes, never in a bare bracket."""
    ends = (line.split()[-1] for line in lines if not line.startswith("#"))
    return recognises(lines) and any(end.startswith("(") for end in ends)


def parse(source: Source) -> Iterator[Document]:
    nameless = 0
    for start, header, lines, ended in _blocks(source):
        name = header_id(header or "")
        if not name:
            nameless += 1
            name = source.name if nameless == 1 else f"{source.name}-{nameless}"
        with source.recording_problems(start):
            if header is not None and not ended:
                raise Malformed(
                    start,
                    "This document has no '#end document' line. If the file was cut short, get "
                    "it again; otherwise add the line.",
                )
            yield _document(name, lines, source, start)


def split_part(document_id: str) -> tuple[str, int]:
    match = _PART.fullmatch(document_id)
    return (match[1], int(match[2])) if match else (document_id, 0)


def header_id(header: str) -> str:
    """The id for what follows `#begin document`."""
    match = _HEADER.fullmatch(header.strip())
    assert match  # its second branch takes any line
    name, part = match[1] or match[3] or "", int(match[2] or match[4] or 0)
    return f"{name}/part{part:03}" if name and part else name


def _blocks(source: Source) -> Iterator[tuple[int, str | None, Lines, bool]]:
    """Each document's first line, its header, its rows, and whether it was ended."""
    start, header, has_rows, headed = 1, None, False, False
    lines: Lines = []
    needs_ends = bool(_BEGIN.search(source.text))
    opening = _BEGIN if needs_ends else _NEW_DOCUMENT
    for number, line in source.lines():
        bare = line.strip().lstrip("\ufeff")  # joined files keep their byte-order marks
        if not bare.startswith("#"):
            lines.append((number, line if bare else ""))
            has_rows = has_rows or bool(bare)
        elif (begin := opening.match(bare)) or _END.match(bare):
            headed = headed or bool(begin)
            if header is None and has_rows and headed:
                _report_strays(source, lines)
            elif header is not None or has_rows:
                yield start, header, lines, not (begin and needs_ends)
            start, header, lines, has_rows = number, begin[1] if begin else None, [], False
        elif "\t" in bare and _LAST_CELL.fullmatch(bare.split()[-1]):  # a row, not a comment
            lines.append((number, line))
    if header is None and has_rows and headed:
        _report_strays(source, lines)
    elif header is not None or has_rows:
        yield start, header, lines, not needs_ends


def _report_strays(source: Source, lines: Lines) -> None:
    with source.recording_problems():
        raise Malformed(
            next(number for number, line in lines if line),
            "This line is outside any document. Put '#begin document (name)' above it, or "
            "remove it.",
        )


def _columns(line: str) -> list[str]:
    if "\t" not in line.strip():
        return line.split()
    return [column.strip() for column in line.lstrip(" ").split("\t")]


def _rows(lines: Lines) -> Iterator[Rows]:
    """Sentences of rows that all end in the coreference column.

    A trailing tab may be padding or an empty last column, and editors trim both. The sentence's
    other rows tell which; only they, since OntoNotes' width varies from sentence to sentence.
    """
    for filled, group in groupby(lines, key=lambda item: bool(item[1])):
        if not filled:
            continue
        sentence = [(number, _columns(line)) for number, line in group]
        padded = {number for number, row in sentence if not row[-1]}
        for _, row in sentence:
            while not row[-1]:
                row.pop()
        width = max(len(row) for _, row in sentence)
        if len(padded) == len(sentence) and not any(
            _LAST_CELL.fullmatch(row[-1]) for _, row in sentence
        ):
            width += 1
        for number, row in sentence:
            may_be_empty = row[-1] == "_" or (
                number in padded and not _LAST_CELL.fullmatch(row[-1])
            )
            if len(row) == width - 1 and len(row) > 1 and may_be_empty:
                row.append("")
        _check_widths(sentence)
        yield sentence


def _check_widths(sentence: Rows) -> None:
    usual = Counter(len(row) for _, row in sentence).most_common(1)[0][0]
    for number, row in sentence:
        if len(row) < 2:
            raise Malformed(
                number, "This row has one column. Give a word and a coreference column."
            )
        if len(row) != usual:
            raise Malformed(
                number,
                f"This row has {len(row)} columns, and others in its sentence have {usual}. "
                "Give every row the same columns, with '-' where there is no mention.",
            )


def _document(name: str, lines: Lines, source: Source, start: int) -> Document:
    matcher = BracketMatcher()
    crossing: list[tuple[str, Span]] = []
    sentences: list[tuple[str, ...]] = []
    speakers: list[str] = []
    table = list(_rows(lines))
    named = source.text_column or ""
    chosen = int(named) - 1 if named.isdecimal() else None
    found = word_column([[row for _, row in rows] for rows in table]) if chosen is None else chosen
    column, is_bare = 0, True
    for rows in table:
        words = []
        for number, row in rows:
            column = found if found is not None else 3 if len(row) >= 5 else len(row) - 2
            at, full = len(speakers), len(row) >= 12 and column == 3
            if not 0 <= column < len(row) - 1 or not (word := row[column]):
                raise Malformed(number, "This row has no word. Add it, or remove the row.")
            if column == 1 and len(row) >= 10 and NOT_A_TOKEN.fullmatch(row[0]):
                _add_brackets(row[-1], Span(at, at), number, matcher)
                continue
            tagged = len(row) >= 6 and row[4] not in _BLANK
            is_bare = is_bare and full and not tagged
            words.append(TREEBANK_ESCAPES.get(word, word) if tagged else word)
            speakers.append(row[9] if full and row[9] not in _BLANK else "")
            _add_brackets(row[-1], Span(at, at + 1), number, matcher)
            if full and row[8].startswith("Crossing="):
                crossing += [(e, Span(at, at + int(n))) for e, n in _CROSSING.findall(row[8])]
        sentences += [tuple(words)] if words else []
    if chosen is None and not is_bare:  # With nothing but words, no other column can be meant.
        check_words([word for sentence in sentences for word in sentence], str(column + 1), start)
    entities: defaultdict[str, list[Span]] = defaultdict(list)
    for entity, span in [mention[:2] for mention in matcher.mentions()] + crossing:
        source.note("Mentions on empty nodes, left out", start, span.start == span.end)
        entities[entity] += [span] * (span.start < span.end)
    clusters = distinct(entities.values(), source, start)
    return Document(name, tuple(sentences), tuple(speakers) if any(speakers) else None, clusters)


def _barred(cell: str) -> str:
    return _JOINING_UNDERSCORE.sub("|", cell.replace("*", ""))


def _add_brackets(cell: str, at: Span, line: int, matcher: BracketMatcher) -> None:
    if cell in _BLANK:
        return
    if _SYNTAX.fullmatch(cell):
        raise Malformed(line, "The last column is syntax, not coreference. Add that one.")
    bare, nameless = _NAMELESS_END.subn("", _barred(cell)) if "*" in cell else (_barred(cell), 0)
    parts = bare.split("|")
    inner = [part for part in parts if part and "(" not in part and ")" not in part]
    if not all(map(matcher.is_open, inner)):
        raise Malformed(
            line, f"{quoted(cell)} is not coreference notation. Write it like (1, 1) or (1)."
        )
    for bracket in split_brackets("|".join(part for part in parts if part not in inner), line):
        matcher.add(bracket.label, bracket, at, line)
    for _ in range(nameless):
        matcher.close_latest(at, line)
