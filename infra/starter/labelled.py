"""The labelled documents that the starter may learn from: those that allow commercial use."""

from pathlib import Path

from corefloop.corpus.document import Document
from corefloop.corpus.published import SOURCES, read_corpus
from corefloop.corpus.sample import read_sample

NON_COMMERCIAL = ("essay", "fiction", "letter", "podcast", "whow")
_SAMPLE_REPEATS = 2  # Its documents are few and short, and the only labelled contracts.


def genre(document: Document) -> str:
    return document.id.split("_")[1]


def training_and_dev(corpora: Path) -> tuple[list[Document], list[Document]]:
    splits = read_corpus(SOURCES["ontogum"], corpora / "ontogum").splits
    train, dev = (
        [document for document in splits[split] if genre(document) not in NON_COMMERCIAL]
        for split in ("train", "dev")
    )
    return train + read_sample().splits["train"] * _SAMPLE_REPEATS, dev
