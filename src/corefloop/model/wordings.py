"""The wordings that a team keeps correcting in one way, as its house rules make it do.

A model knows a wording only by its hash, so that it can be passed on without the team's words.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, combinations
from typing import NamedTuple

from corefloop.annotation.example import EXEMPT_WEIGHT, Example
from corefloop.corpus.document import Clusters, Document, Span
from corefloop.corpus.pronouns import PRONOUN_KINDS
from corefloop.corpus.terms.definitions import QUOTES

_POSSESSIVES = ("'s", "’s", "'", "’")
_ARTICLES = ("the", "this")
_CONSISTENT = 0.8
_FEWEST_CORRECTIONS, _FEWEST_DOCUMENTS = 2, 2


class Wording(NamedTuple):
    """Words in any letter case, without a possessive ending."""

    first: int  # The hash of its first word.
    length: int
    digest: int


Tie = tuple[int, int]  # Two `name_of`s, the lower first.


class Habits(NamedTuple):
    """For each wording, whether it is a mention; for each pair, whether they are one entity."""

    mentions: dict[Wording, bool]
    ties: dict[Tie, bool]


def wording_of(document: Document, span: Span) -> Wording:
    words = document.tokens[slice(*span)]
    words = words[:-1] if words[1:] and words[-1] in _POSSESSIVES else words
    return Wording(_hash(words[:1]), len(words), _hash(words))


def name_of(document: Document, span: Span) -> int:
    """A hash that is the same for `Seller`, `the Seller's` and `the "Seller"`; 0 for a pronoun."""
    words = [w for w in document.tokens[slice(*span)] if w not in QUOTES and w not in _POSSESSIVES]
    words = words[1:] if words[1:] and words[0].lower() in _ARTICLES else words
    return 0 if " ".join(words).lower() in PRONOUN_KINDS else _hash(words)


def occurrences(document: Document, wordings: Collection[Wording]) -> dict[Span, Wording]:
    """Each with any possessive ending that follows it."""
    lengths, tokens, found = defaultdict(set), document.tokens, {}
    for wording in wordings:
        lengths[wording.first].add(wording.length)
    starting = {token: lengths.get(_hash([token]), ()) for token in set(tokens)}
    for start, token in enumerate(tokens):
        for end in (start + length for length in starting[token] if start + length <= len(tokens)):
            if (wording := wording_of(document, Span(start, end))) in wordings:
                ending = "".join(tokens[end : end + 1])
                owns = ending in _POSSESSIVES and (len(ending) > 1 or tokens[end - 1][-1] in "sS")
                found[Span(start, end + owns)] = wording
    return found


def find_habits(examples: Sequence[Example], guesses: Sequence[Clusters]) -> Habits:
    """`guesses` are a model's for the same documents. A habit is what it gets wrong repeatedly."""
    mentions = _mention_habits(examples, guesses)
    return Habits(mentions, _tie_habits(examples, guesses, mentions))


def _mention_habits(
    examples: Sequence[Example], guesses: Sequence[Clusters]
) -> dict[Wording, bool]:
    corrected: Counter[tuple[Wording, bool]] = Counter()
    labels = [set(chain(*example.document.clusters or ())) for example in examples]
    for example, marked, guessed in zip(examples, labels, guesses, strict=True):
        for span in marked.symmetric_difference(chain(*guessed)):
            if example.weight(span) > EXEMPT_WEIGHT:
                corrected[wording_of(example.document, span), span in marked] += 1
    repeated = [habit for habit, count in corrected.items() if count >= _FEWEST_CORRECTIONS]
    wordings, seen = {wording for wording, _ in repeated}, defaultdict[object, float](float)
    for example, marked in zip(examples, labels, strict=True):
        for span, wording in occurrences(example.document, wordings).items():
            if (weight := example.weight(span)) >= EXEMPT_WEIGHT:
                seen[wording, span in marked] += weight
    return {
        wording: is_mention
        for wording, is_mention in sorted(repeated)
        if _is_consistent(seen[wording, is_mention], seen[wording, not is_mention])
    }


def _tie_habits(
    examples: Sequence[Example], guesses: Sequence[Clusters], mentions: dict[Wording, bool]
) -> dict[Tie, bool]:
    """Each document has one vote, since "the Company" is another party in each contract."""
    votes: Counter[tuple[Tie, bool]] = Counter()
    corrected: Counter[tuple[Tie, bool]] = Counter()
    ties = {}
    for example, guessed in zip(examples, guesses, strict=True):
        document = example.document
        right = _entities_by_name(example, document.clusters or ())
        wrong = _entities_by_name(example, guessed)
        for tie, is_one in _pairs(right):
            votes[tie, is_one] += 1
            if is_one == wrong[tie[0]].isdisjoint(wrong[tie[1]]):
                corrected[tie, is_one] += 1
        for span in chain(*document.clusters or ()):
            name = name_of(document, span)
            if name and mentions.get(wording_of(document, span)):
                ties[name, name] = ties.get((name, name), True) and len(right[name]) <= 1
    return {tie: True for tie, holds in ties.items() if holds} | {
        tie: is_one
        for tie, is_one in sorted(corrected)
        if corrected[tie, is_one] >= _FEWEST_DOCUMENTS
        and _is_consistent(votes[tie, is_one], votes[tie, not is_one])
    }


def _entities_by_name(example: Example, clusters: Clusters) -> defaultdict[int, set[int]]:
    """Of the mentions that somebody has seen."""
    entities = defaultdict(set)
    for number, cluster in enumerate(clusters):
        for span in cluster:
            if example.weight(span) >= EXEMPT_WEIGHT and (name := name_of(example.document, span)):
                entities[name].add(number)
    return entities


def _pairs(entities: dict[int, set[int]]) -> Iterator[tuple[Tie, bool]]:
    for one, other in combinations(sorted(entities), 2):
        yield (one, other), not entities[one].isdisjoint(entities[other])


def _is_consistent(agreeing: float, disagreeing: float) -> bool:
    return agreeing > 0 and agreeing >= _CONSISTENT * (agreeing + disagreeing)


def _hash(words: Sequence[str]) -> int:
    return zlib.crc32(" ".join(words).lower().encode(errors="surrogatepass"))
