"""The trained model that comes with the package. `model/README.md` is its card."""

from pathlib import Path

STARTER = Path(__file__).with_name("model")
TRAINING_TEXTS = "training-texts.txt"  # A line for each: its `text_hash`, and its id.


def training_hashes() -> frozenset[str]:
    lines = (STARTER / TRAINING_TEXTS).read_text(encoding="utf-8").splitlines()
    return frozenset(line.split()[0] for line in lines)
