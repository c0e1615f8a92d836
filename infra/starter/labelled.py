"""The labelled documents that the starter may learn from: those that allow commercial use."""

from pathlib import Path

from corefloop.corpus.document import Document, without_singletons
from corefloop.corpus.formats import marked
from corefloop.corpus.formats.source import Source
from corefloop.corpus.published import SOURCES, read_corpus
from corefloop.corpus.sample import read_sample
from starter.excerpts import CORPUS, labelled_excerpts

NON_COMMERCIAL = ("essay", "fiction", "letter", "podcast", "whow")


def genre(document: Document) -> str:
    return document.id.split("_")[1]


def training_and_dev(corpora: Path) -> tuple[list[Document], list[Document]]:
    splits = read_corpus(SOURCES["ontogum"], corpora / "ontogum").splits
    train, dev = (
        [document for document in splits[split] if genre(document) not in NON_COMMERCIAL]
        + labelled_excerpts(corpora, "*", split)
        + written(split)
        for split in ("train", "dev")
    )
    return train + read_sample().splits["train"], dev


def written(folder: str) -> list[Document]:
    """A file may hold several texts, with a line of "====" between them."""
    documents = []
    for file in sorted((CORPUS / "written" / folder).glob(f"*{marked.ENDING}")):
        name, texts = (
            file.name.removesuffix(marked.ENDING),
            file.read_text("utf-8").split("\n====\n"),
        )
        for number, text in enumerate(texts, start=1):
            own = f"{name}-{number}" if texts[1:] else name
            documents.append(marked.labelled(own, *marked.unmarked(text), Source(file, own)))
    return [d.labelled(without_singletons(d.clusters or ())) for d in documents]
