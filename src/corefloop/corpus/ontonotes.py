"""The English CoNLL-2012 release of OntoNotes, from a copy of the user's: it needs a licence."""

from pathlib import Path

from corefloop.common.errors import CorefloopError
from corefloop.corpus.formats import read_documents
from corefloop.corpus.splits import Corpus

NAME = "ontonotes"
_FOLDERS = {"train": "train", "dev": "development", "test": "test"}
_SIZES = {"train": 2802, "dev": 343, "test": 348}


def read_ontonotes(folder: Path | None) -> Corpus:
    """`folder` is the one with train, development and test, after `skeleton2conll.sh` has run."""
    if folder is None:
        raise CorefloopError(
            "OntoNotes needs a licence and cannot be downloaded. Give --from the folder "
            "conll-2012/v4/data of your copy."
        )
    splits = {}
    notes: list[str] = []
    for split, name in _FOLDERS.items():
        english = folder / name / "data" / "english"
        if not (files := sorted(english.rglob("*gold_conll"))):
            raise CorefloopError(
                f"{english} has no *gold_conll files. Give --from the folder conll-2012/v4/data, "
                "with the test key unpacked, after running skeleton2conll.sh."
            )
        reading = read_documents(files)
        splits[split] = [d.labelled(d.clusters or ()) for d in reading.documents]
        notes += reading.notes
        if len(splits[split]) != _SIZES[split]:
            notes.append(
                f"{english} has {len(splits[split])} documents, not the paper's {_SIZES[split]}."
            )
    return Corpus(NAME, splits, singletons=False, notes=tuple(notes))
