"""The word that governs a mention. CorefUD's scorer matches mentions by it."""

from collections.abc import Iterable, Iterator, Mapping

from corefloop.common.words import word_set
from corefloop.corpus.document import Document, Span
from corefloop.corpus.languages import ENGLISH

Parents = Mapping[int, int]  # By token. A root has none.

_AFTER_THE_HEAD = word_set(
    ", ; : ( — – about above after against among and as at before behind below between by "
    "concerning during for from in including into like near of on or over regarding than that "
    "through to under when where which who whom whose with within without he i it she they we you"
)
_DETERMINERS = word_set("a an the this these those my your his her its our their")
_NO_HEADS = word_set("'s ’s co. corp. inc inc. llc llp ltd ltd. plc")
_TITLES = word_set("dr dr. mr mr. mrs mrs. ms ms.")
_LONGEST_PERSON = 3  # Words.


def head_in_tree(span: Span, parents: Parents) -> int:
    """As in CorefUD's data: the word above all the others, or else the first that is under none."""
    tops = [at for at in range(*span) if not span.start <= parents.get(at, -1) < span.end]
    above_all = set(tops).intersection(*({top, *_ancestors(top, parents)} for top in tops))
    return min(above_all or tops, default=span.start)


def guessed_tree(document: Document, sentence: Span, mentions: Iterable[Span]) -> Parents:
    """For a text without syntax. A mention hangs from its likely head, and all from one root."""
    parents: dict[int, int] = {}
    for span in [*sorted(mentions, key=lambda span: span.end - span.start), sentence]:
        head = span.start if span is sentence else _likely_head(document, span)
        *_, top = head, *_ancestors(head, parents)
        parents |= {at: top for at in range(*span) if at != top and at not in parents}
    return parents


def _ancestors(at: int, parents: Parents) -> Iterator[int]:
    seen = {at}  # A damaged tree may have a cycle.
    while at in parents and (at := parents[at]) not in seen:
        seen.add(at)
        yield at


def _likely_head(document: Document, span: Span) -> int:
    """The last word before a phrase or a clause is attached; but the first of a person's name."""
    tokens = document.tokens
    end = next((at for at in range(span.start + 1, span.end) if _attaches(document, at)), span.end)
    words = [at for at in range(span.start, end) if any(map(str.isalnum, tokens[at]))]
    names = [at for at in words if tokens[at].lower() not in _TITLES] or words
    is_person = len(names) <= _LONGEST_PERSON and all(
        tokens[at].istitle() and tokens[at].lower() not in _DETERMINERS | _NO_HEADS for at in names
    )
    heads = names[:1] if is_person else [at for at in words if tokens[at].lower() not in _NO_HEADS]
    return heads[-1] if heads else span.start


def _attaches(document: Document, at: int) -> bool:
    before, word = (token.lower() for token in document.tokens[at - 1 : at + 1])
    if document.language != ENGLISH:  # Prepositions and relative pronouns are short.
        return len(word) <= 3 < len(before) and word != "-"
    if before == "-" or before in _DETERMINERS:
        return False
    following = "".join(document.tokens[at + 1 : at + 2]).lower()
    is_participle = word.endswith(("ed", "ing")) and before.endswith("s") and before.isalpha()
    return word in _AFTER_THE_HEAD or (is_participle and following in _AFTER_THE_HEAD)
