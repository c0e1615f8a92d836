"""Whether a language model's labels may train the network.

A weak one can reply with the passage's own text and hardly a mark. Training on that makes the
network worse, and until people have read enough, there is no test that would show it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from corefloop.annotation.decisions.state import Decisions
from corefloop.annotation.language_model.accuracy import mistakes

ENOUGH_CHECKED = 20  # Differences between the two models.
_MOST_DOUBTED = 1 / 3  # Twice the share on which the starter differs from contracts' labels.


def distrusted(documents: Iterable[Decisions]) -> dict[str, str]:
    """The reason, by name. People's checks decide; before those, it must mostly agree with ours."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for known in documents:
        for save in known.model_saves:
            checked = set(filter(known.is_decided, save.doubted))
            counts[save.annotator].update(
                mentions=len({*save.labels, *save.doubted}),
                doubted=len(save.doubted),
                checked=len(checked),
                wrong=len(checked & mistakes(known, save)) if checked else 0,
            )
    return {name: reason for name, own in counts.items() if (reason := _against(own))}


def _against(count: Counter[str]) -> str:
    if count["checked"] >= ENOUGH_CHECKED:
        if count["wrong"] * 2 > count["checked"]:
            return (
                f"Where it differs from your model, people corrected {count['wrong']:,} of the "
                f"{count['checked']:,} mentions that they checked."
            )
    elif count["doubted"] > _MOST_DOUBTED * count["mentions"]:
        return (
            f"It differs from your model on {count['doubted']:,} of {count['mentions']:,} "
            f"mentions. They will count once people have checked {ENOUGH_CHECKED} of those, and "
            "kept at least half."
        )
    return ""
