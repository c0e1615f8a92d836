"""A model with the further members that query by committee needs. They are saved inside it."""

import shutil
from dataclasses import replace
from pathlib import Path

from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Document
from corefloop.model.resolver import load_resolver

SIZE = 3


def member_folder(folder: Path, member: int) -> Path:
    """Member 0 is the model itself."""
    return folder / "committee" / str(member) if member else folder


def copy_first_member(folder: Path, target: Path) -> None:
    """The model without the other members, which serve only to choose queries."""
    others = shutil.ignore_patterns("committee")
    shutil.copytree(
        folder, target, ignore=others, copy_function=shutil.copyfile, dirs_exist_ok=True
    )


class Committee:
    """It has one member only if the model was saved without the others."""

    def __init__(self, folder: Path, cache: Path | None = None) -> None:
        others = (member_folder(folder, member) for member in range(1, SIZE))
        self.first = load_resolver(folder, cache, quantised=False)
        self._others = [load_resolver(f, cache, quantised=False) for f in others if f.is_dir()]

    def score(self, document: Document) -> Scores:
        """The first member's scores. Its spans are the candidates that all members share."""
        scores = self.first.score(document)
        others = tuple(member.score(document, scores.spans) for member in self._others)
        return replace(scores, committee=others)
