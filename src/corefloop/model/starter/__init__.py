"""The trained model that comes with the package. `model/README.md` is its card."""

from pathlib import Path

STARTER = Path(__file__).with_name("model")
TRAINING_TEXTS = "training-texts.txt"  # A line for each: its `text_hash`, and its id.


def training_hashes(model: Path = STARTER) -> frozenset[str]:
    """Of the texts that the starter, or an exported model, lists as its training data."""
    if not (path := model / TRAINING_TEXTS).exists():
        return frozenset()
    return frozenset(line.split()[0] for line in path.read_text(encoding="utf-8").splitlines())
