"""python -m starter CORPORA WORK. Each epoch's result is kept in WORK, so a build resumes."""

import logging
import sys
from pathlib import Path

from starter.shipping import ship
from starter.stages import label, train_accurate, train_fast


def main(corpora: Path, work: Path) -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("corefloop").setLevel(logging.INFO)
    accurate = train_accurate(corpora, work)
    ship("accurate", accurate, corpora)
    label(accurate, corpora, work)
    ship("fast", train_fast(corpora, work), corpora)


main(Path(sys.argv[1]), Path(sys.argv[2]))
