"""python -m starter CORPORA WORK. Each stage's result is kept in WORK, so a build resumes."""

import logging
import sys
from pathlib import Path

from corefloop.model.starter import STARTER
from starter.student import distil, finish
from starter.teacher import label, train_teacher


def main(corpora: Path, work: Path) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("corefloop").setLevel(logging.INFO)
    teacher, labels, distilled, cache = (
        work / name for name in ("teacher", "labels", "distilled", "cache")
    )
    if not teacher.exists():
        train_teacher(corpora, cache, teacher)
    if not distilled.exists():
        label(teacher, corpora, labels)
        distil(corpora, labels, cache, distilled)
    finish(corpora, labels, cache, distilled, STARTER)


main(Path(sys.argv[1]), Path(sys.argv[2]))
