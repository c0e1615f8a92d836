"""The model-labelled sample corpus. `sample_texts/README.md` describes its markup."""

import re
from collections import defaultdict
from importlib.resources import files

from corefloop.corpus.document import Document, sorted_clusters
from corefloop.corpus.splits import SPLITS, Corpus
from corefloop.corpus.tokenising import token_offsets

_MARKUP = re.compile(r"(\[|\|[a-z0-9_]+\])")
_SPEAKER = re.compile(r"(?:@([^:]+): )?(.*)")


def read_sample() -> Corpus:
    splits: dict[str, list[Document]] = {split: [] for split in SPLITS}
    for file in sorted((files(__package__) / "sample_texts").iterdir(), key=str):
        if file.name.endswith(".txt"):
            header, _, body = file.read_text(encoding="utf-8").partition("\n")
            split = header.removeprefix("# split: ")
            splits[split].append(parse_markup(file.name.removesuffix(".txt"), body))
    return Corpus("sample", splits, singletons=False)


def parse_markup(document_id: str, marked_up: str) -> Document:
    """One sentence a line, with mentions as `[words|entity]`."""
    text = ""
    offsets: list[tuple[int, int]] = []
    speakers: list[str] = []
    sentences = []
    entities: dict[str, list[tuple[int, int]]] = defaultdict(list)  # Ranges of characters.
    for line in marked_up.strip().splitlines():
        speaker, sentence = _SPEAKER.findall(line)[0]
        first, at = len(offsets), len(text)
        opened: list[int] = []
        for piece in _MARKUP.split(sentence):
            if piece == "[":
                opened.append(len(text))
            elif _MARKUP.fullmatch(piece):
                entities[piece[1:-1]].append((opened.pop(), len(text)))
            else:
                text += piece
        offsets += [(at + start, at + end) for start, end in token_offsets(text[at:])]
        text += "\n"
        if len(offsets) > first:
            sentences.append(tuple(text[start:end] for start, end in offsets[first:]))
            speakers += [speaker] * len(sentences[-1])
    starts = {start: index for index, (start, _) in enumerate(offsets)}
    ends = {end: index + 1 for index, (_, end) in enumerate(offsets)}
    return Document(
        document_id,
        tuple(sentences),
        speakers=tuple(speakers) if any(speakers) else None,
        clusters=sorted_clusters([(starts[a], ends[b]) for a, b in e] for e in entities.values()),
        text=text,
        offsets=tuple(offsets),
    )
