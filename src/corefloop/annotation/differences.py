"""What one model does differently from another on a team's passages, in words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from corefloop.annotation.example import Example
from corefloop.annotation.scheme import comparable
from corefloop.common.words import counted
from corefloop.corpus.document import Clusters, Document, Span
from corefloop.corpus.excerpts import Excerpt, in_whole
from corefloop.evaluation.corrections import mistaken

_EXAMPLES_A_KIND = 2
_CONTEXT = 5  # Tokens on either side.
_LONGEST = 60  # Characters of a mention.


class _Change(NamedTuple):
    kind: str
    words: str  # Such as `marks "the Goods"`.
    context: str


def differences(
    examples: Sequence[Example],
    before: Sequence[Clusters],
    after: Sequence[Clusters],
    singletons: bool = False,
) -> list[str]:
    """A count, and then the commonest changes of each kind, each with an example."""
    groups: defaultdict[tuple[str, str], list[_Change]] = defaultdict(list)
    count = mended = spoilt = 0
    for example, *guesses in zip(examples, before, after, strict=True):
        old, new, right = (
            comparable(example, clusters, singletons)
            for clusters in (*guesses, example.document.clusters)
        )
        wrong_before, wrong_after = mistaken(old, right), mistaken(new, right)
        mended += len(wrong_before - wrong_after)
        spoilt += len(wrong_after - wrong_before)
        count += sum(map(len, right))
        for change in _changes(example.document, old, new):
            groups[change.kind, change.words.lower()].append(change)
    if not groups:
        return ["On your passages, it marks and links exactly what the earlier version did."]
    said = [
        f"On {counted(count, 'mention')} of the passages that it has learnt from, it mends "
        f"{counted(mended, 'mistake')} and makes {counted(spoilt, 'new one')}."
    ]
    shown: defaultdict[str, int] = defaultdict(int)
    for changes in sorted(groups.values(), key=len, reverse=True):
        kind, words, context = changes[0]
        shown[kind] += 1
        if shown[kind] <= _EXAMPLES_A_KIND:
            times = f" ({len(changes)} times)" if changes[1:] else ""
            said.append(f"It {words}{times}, as in “{context}”.")
    return said


def _changes(document: Document, old: Clusters, new: Clusters) -> Iterator[_Change]:
    whole = document.whole if isinstance(document, Excerpt) else document

    def quoted(span: Span) -> str:
        words = " ".join(whole.words(in_whole(document, span)).split())
        return f"“{words}”" if len(words) <= _LONGEST else f"“{words[:_LONGEST]}…”"

    earlier, later = set(chain(*old)), {span: cluster for cluster in new for span in cluster}
    for span in sorted(mistaken(old, new)):
        start, end = in_whole(document, span)
        around = Span(max(0, start - _CONTEXT), min(len(whole), end + _CONTEXT))
        context = f"… {' '.join(whole.words(around).split())} …"
        if span not in later:
            yield _Change("dropped", f"no longer marks {quoted(span)}", context)
        elif span not in earlier:
            yield _Change("added", f"now marks {quoted(span)}", context)
        elif others := [s for s in later[span] if quoted(s).lower() != quoted(span).lower()]:
            yield _Change("moved", f"now links {quoted(span)} to {quoted(others[0])}", context)
        else:
            yield _Change("moved", f"now groups the uses of {quoted(span)} differently", context)
