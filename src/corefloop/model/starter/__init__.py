"""The trained models that come with the package. `README.md` is their card."""

from pathlib import Path

STARTERS = {name: Path(__file__).with_name(name) for name in ("accurate", "fast")}
STARTER = STARTERS["accurate"]  # The default.
TRAINING_TEXTS = "training-texts.txt"  # A line for each: its `text_hash`, and its id.


def training_hashes(model: Path = STARTER) -> frozenset[str]:
    """Of the texts that a starter, or an exported model, lists as its training data."""
    if not (path := model / TRAINING_TEXTS).exists():
        return frozenset()
    return frozenset(line.split()[0] for line in path.read_text(encoding="utf-8").splitlines())
