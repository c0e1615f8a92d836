"""Finding where a text uses a defined term, or repeats a party's name."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from corefloop.common.words import word_set
from corefloop.corpus.abbreviations import OPENING_WORDS
from corefloop.corpus.document import Document, Span
from corefloop.corpus.pronouns import PRONOUN_KINDS, PRONOUNS
from corefloop.corpus.terms.definitions import QUOTES
from corefloop.corpus.terms.proper_names import is_capitalised, name_key, plain

_ARTICLES = ("the", "this")
_ANY_ONE = word_set("a an any each every such no either neither other another all one")
_NEVER_IN_A_NAME = OPENING_WORDS | word_set(
    "and or of to with from shall will may is are has have hereby agrees not be makes does that "
    "whereas therefore whether should until before within"
)


Wording = tuple[str, ...]


def wording_of(words: Sequence[str]) -> Wording:
    """Without case and punctuation. One pronoun stands for all those of its person."""
    return tuple(map(_form, name_key(words) or words))


def find_uses(
    document: Document, wordings: Iterable[Wording], parties: Collection[Wording]
) -> Iterator[tuple[Wording, Span]]:
    """The longest wording at each place. "Any Product" is no use of a term that is no party's."""
    tokens = document.tokens
    form_of = {t: _form(plain(t)) for t in set(tokens) if any(map(str.isalnum, t))}
    places = [at for at, token in enumerate(tokens) if token in form_of]
    forms = tuple(form_of[tokens[at]] for at in places)
    sought = set(wordings)
    lengths: dict[str, dict[int, None]] = defaultdict(dict)  # By first word, the longest first.
    for wording in sorted(sought, key=len, reverse=True):
        lengths[wording[0]][len(wording)] = None
    starts = {sentence.start for sentence in document.sentence_spans}
    reached = 0
    for number, form in enumerate(forms):
        for length in lengths.get(form, ()) if places[number] >= reached else ():
            if (wording := forms[number : number + length]) not in sought or len(wording) < length:
                continue
            span = Span(places[number], places[number + len(wording) - 1] + 1)
            if form in PRONOUN_KINDS and len(wording) == 1:
                if tokens[span.start] != "US" or _in_capitals(tokens, span):
                    yield wording, span
            elif _stands_alone(tokens, span, starts):
                reached = span.end
                if wording in parties or _before(tokens, span).lower() not in _ANY_ONE:
                    yield wording, with_article(tokens, span)
                break


def with_article(tokens: Sequence[str], span: Span, *, quoted: bool = False) -> Span:
    """The whole mention: `the Seller's`, or with `quoted`, `the "Seller"`."""
    start, end = span
    if _before(tokens, span).lower() in _ARTICLES:
        start -= 1
    elif quoted and start > 1 and tokens[start - 2].lower() in _ARTICLES:
        closing = end + (tokens[end : end + 1] in ((",",), (".",), (";",)))
        if tokens[start - 1] in QUOTES and not QUOTES.isdisjoint(tokens[closing : closing + 1]):
            return Span(start - 2, closing + 1)
    return Span(start, end + (_after(tokens, span).lower() in ("'s", "’s")))


def _form(word: str) -> str:
    return PRONOUNS[PRONOUN_KINDS[word]].split()[0] if word in PRONOUN_KINDS else word


def _stands_alone(tokens: Sequence[str], span: Span, sentence_starts: Collection[int]) -> bool:
    """Whether it has its capitals, and is not part of a longer name, as in "Company Products"."""
    words = tokens[slice(*span)]
    if not is_capitalised(words[-1]) or words[0].islower() or not {*words}.isdisjoint(";:"):
        return False
    is_shouted = _in_capitals(tokens, span)

    def continues(word: str) -> bool:
        return is_capitalised(word) and word.lower() not in _NEVER_IN_A_NAME and not is_shouted

    opens = span.start in sentence_starts or span.start - 1 in sentence_starts
    return (opens or not continues(_before(tokens, span))) and (
        span.end in sentence_starts or not continues(_after(tokens, span))
    )


def _in_capitals(tokens: Sequence[str], span: Span) -> bool:
    return " ".join(tokens[max(0, span.start - 3) : span.end + 3]).isupper()


def _before(tokens: Sequence[str], span: Span) -> str:
    return tokens[span.start - 1] if span.start else ""


def _after(tokens: Sequence[str], span: Span) -> str:
    return tokens[span.end] if span.end < len(tokens) else ""
