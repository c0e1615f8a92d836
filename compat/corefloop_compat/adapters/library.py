"""Of the library."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from corefloop.annotation.answers import AnyAnswer, pair_answers
from corefloop.annotation.timing import Measured, team_times


def measured_times(answers: Iterable[AnyAnswer]) -> dict[str, Measured]:
    return team_times(pair_answers(answers))


def source_digest(*paths: Path) -> str:
    """A hash of these Python files, and of those in these folders."""
    files = [file for path in paths for file in (sorted(path.rglob("*.py")) or [path])]
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()[:16]
