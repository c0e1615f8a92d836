"""How much work it is to bring one labelling to another."""

from collections import Counter

from corefloop.corpus.document import Clusters


def corrections(guessed: Clusters, right: Clusters) -> int:
    """Mentions to add, to remove or to move. Entities are paired off, the largest overlap first."""
    before, after = ({s: n for n, c in enumerate(side) for s in c} for side in (guessed, right))
    overlaps = Counter((before[span], after[span]) for span in before if span in after)
    paired: dict[int, int] = {}
    taken, kept = set(), 0
    for (old, new), count in overlaps.most_common():
        if old not in paired and new not in taken:
            paired[old] = new
            taken.add(new)
            kept += count
    return len(before.keys() | after.keys()) - kept
