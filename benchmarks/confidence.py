"""How well a model's confidences are calibrated, and how right and complete resolved text is.

python benchmarks/confidence.py CORPORA dev|test [MODEL]

MODEL is an exported model or a starter's name. The texts are model-labelled. A replacement is right
if its name and its pronoun are labelled as one entity. Coverage is the share of the pronouns with
an entity that are replaced; it counts reflexives, and those whose entity has no name. The starters
are calibrated on dev, so only test shows their error on other text.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from corefloop import Result, load
from corefloop.annotation.example import Example
from corefloop.corpus.document import Document, Span
from corefloop.corpus.pronouns import PRONOUN_KINDS
from corefloop.corpus.resolving.edits import MIN_CONFIDENCE
from corefloop.model.calibrating import Key, bands, calibration_error

sys.path.append(str(Path(__file__).parents[1] / "infra"))
from starter.excerpts import labelled_excerpts
from starter.labelled import written

THRESHOLDS = sorted({0, 0.7, 0.8, 0.85, 0.9, MIN_CONFIDENCE})
PERSONAL = {word for word, kind in PRONOUN_KINDS.items() if kind != PRONOUN_KINDS["this"]}
Pairs = Sequence[tuple[Document, Result]]


def kinds(folder: Path, split: str) -> dict[str, list[Document]]:
    own = written(split)
    return {
        "Contracts": labelled_excerpts(folder, "contracts-*", split),
        "Contracts' runs with many pronouns": labelled_excerpts(folder, "pronouns-*", split),
        "Judgments": labelled_excerpts(folder, "judgments-*", split),
        "Transcripts": [d for d in own if d.id.startswith(("deposition", "meeting", "transcript"))],
        "E-mail": [d for d in own if d.id.startswith("email")],
    }


def mention_error(pairs: Pairs) -> float:
    chances, right = [], []
    for labelled, result in pairs:
        key = Key(Example(labelled))
        for entity, mentions in zip(result.document.clusters, result.clusters, strict=True):
            chances += [mention.confidence for mention in mentions]
            right += map(key.members(entity).__contains__, entity)
    return calibration_error(bands(chances, right))


def pronouns(document: Document) -> list[Span]:
    mentions = (span for entity in document.clusters or () for span in entity)
    return [span for span in mentions if {*document.words(span).lower().split(" or ")} <= PERSONAL]


def replaced(pairs: Pairs, threshold: float) -> tuple[list[float], list[bool], int]:
    """Each replacement's confidence, whether it is right, and how many pronouns they cover."""
    chances, right, covered = [], [], 0
    for labelled, result in pairs:
        key, places = (
            Key(Example(labelled)),
            {s: labelled.characters(s) for s in pronouns(labelled)},
        )
        for one in result.find_replacements(min_confidence=threshold):
            name = Span(one.name.token_start, one.name.token_end)
            own = [span for span, (start, _) in places.items() if one.start <= start < one.end]
            chances.append(one.confidence)
            right.append(any(key.corefer(span, name) for span in own))
            covered += len(own)
    return chances, right, covered


def row(kind: str, pairs: Pairs) -> str:
    total = sum(len(pronouns(labelled)) for labelled, _ in pairs)
    error = calibration_error(bands(*replaced(pairs, 0)[:2]))
    cells = [kind, len(pairs), total, f"{mention_error(pairs):.1f}", f"{error:.1f}"]
    for threshold in THRESHOLDS:
        _, right, covered = replaced(pairs, threshold)
        cells.append(f"{100 * sum(right) / max(1, len(right)):.1f} / {100 * covered / total:.1f}")
    return f"| {' | '.join(map(str, cells))} |"


def main(folder: Path, split: str, source: str | None) -> None:
    model = load(source)
    print("Calibration error in points; then precision / coverage in percent, by min_confidence.")
    heads = ["Text", "Documents", "Pronouns", "Error, mentions", "Error, replacements", *THRESHOLDS]
    print(f"| {' | '.join(map(str, heads))} |\n|---|{'---:|' * (len(heads) - 1)}")
    for kind, documents in kinds(folder, split).items():
        if pairs := list(zip(documents, model.predict(documents), strict=True)):
            print(row(kind, pairs), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3] if sys.argv[3:] else None)
