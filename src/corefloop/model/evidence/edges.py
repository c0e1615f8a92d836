"""Spans that few readers would take for a mention, because of how they begin or end."""

from collections.abc import Sequence

from corefloop.common.words import word_set
from corefloop.corpus.document import Document, Span
from corefloop.corpus.entity_names import is_list_marker

_PAIRS = {"(": ")", "[": "]", "{": "}", "“": "”", "«": "»", '"': '"'}
_MARKS = frozenset((*_PAIRS, *_PAIRS.values()))
_NEVER_FIRST = word_set(", ; : . hereinafter hereafter herein whereas and or collectively")
_NEVER_LAST = word_set(", ; : hereinafter and or the of shall")


def is_ragged(document: Document, span: Span) -> bool:
    words = document.tokens[span.start : span.end]
    return (
        words[0].lower() in _NEVER_FIRST
        or words[-1].lower() in _NEVER_LAST
        or not any(map(str.isalnum, "".join(words)))
        or not _is_balanced(words)
        or (len(words) == 1 and is_list_marker(document, span))
    )


def _is_balanced(words: Sequence[str]) -> bool:
    awaited: list[str] = []
    for word in filter(_MARKS.__contains__, words):
        if awaited[-1:] == [word]:
            awaited.pop()
        elif word in _PAIRS:
            awaited.append(_PAIRS[word])
        else:
            return False
    return not awaited
