"""The wordings that a team keeps correcting in one way, as its house rules make it do.

A model knows a wording only by its hash, so that it can be passed on without the team's words.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import chain, combinations, combinations_with_replacement, compress, groupby
from operator import itemgetter
from typing import NamedTuple

from corefloop.annotation.decoding import decode
from corefloop.annotation.example import EXEMPT_WEIGHT, Example
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Clusters, Document, Span
from corefloop.corpus.pronouns import PRONOUN_KINDS
from corefloop.corpus.terms.definitions import QUOTES

_POSSESSIVES = ("'s", "’s", "'", "’")
_ARTICLES = ("the", "this")
_CONSISTENT = 0.8
_MOSTLY_WRONG = 1 / 3  # A model that misses one "they" in twenty needs no habit for it.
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


def find_habits(examples: Sequence[Example], scores: Sequence[Scores]) -> Habits:
    """From a model's scores of the same documents. A habit is what it gets wrong repeatedly."""
    guesses = list(map(decode, scores))
    mentions = _mention_habits(examples, scores, guesses)
    return Habits(mentions, _tie_habits(examples, guesses, mentions))


def _mention_habits(
    examples: Sequence[Example], scores: Sequence[Scores], guesses: Sequence[Clusters]
) -> dict[Wording, bool]:
    corrected: defaultdict[tuple[Wording, bool], list[str]] = defaultdict(list)  # Where.
    labels = [set(chain(*example.document.clusters or ())) for example in examples]
    for example, marked, scored, guessed in zip(examples, labels, scores, guesses, strict=True):
        # An excerpt may lack all that a likely mention could be linked to. That is no miss.
        likely, found = set(compress(scored.spans, scored.mentions > 0.5)), set(chain(*guessed))
        for span in (marked - found - likely) | (found - marked):
            if example.weight(span) > EXEMPT_WEIGHT:
                corrected[wording_of(example.document, span), span in marked].append(
                    example.document.id
                )
    # Two misses in one document are one missed entity, and no sign of a rule.
    repeated = [
        (wording, is_mention)
        for (wording, is_mention), places in corrected.items()
        if len(places) >= _FEWEST_CORRECTIONS + (is_mention and len(set(places)) == 1)
    ]
    wordings, seen = {wording for wording, _ in repeated}, defaultdict[object, float](float)
    for example, marked in zip(examples, labels, strict=True):
        for span, wording in occurrences(example.document, wordings).items():
            if example.is_known(span):
                seen[wording, span in marked] += example.weight(span)
    return {
        wording: is_mention
        for wording, is_mention in sorted(repeated)
        if _is_consistent(seen[wording, is_mention], seen[wording, not is_mention])
        and len(corrected[wording, is_mention]) >= _MOSTLY_WRONG * seen[wording, is_mention]
    }


def _tie_habits(
    examples: Sequence[Example], guesses: Sequence[Clusters], mentions: dict[Wording, bool]
) -> dict[Tie, bool]:
    """Each document has one vote, since "the Company" is another party in each contract."""
    votes: Counter[tuple[Tie, bool]] = Counter()
    corrected: Counter[tuple[Tie, bool]] = Counter()
    always = set()
    for example, guessed in zip(examples, guesses, strict=True):
        document, guessed_ties = example.document, _ties(example, guessed)
        for tie, is_one in _ties(example, document.clusters or ()).items():
            votes[tie, is_one] += 1
            corrected[tie, is_one] += tie[0] != tie[1] and guessed_ties.get(tie, False) != is_one
        marked = chain(*document.clusters or ())
        always |= {name_of(document, s) for s in marked if mentions.get(wording_of(document, s))}
    # A wording that is always marked is one entity with itself, unless the labels say otherwise.
    repeats = [(name, name) for name in sorted(always - {0})]
    return {tie: True for tie in repeats if _is_consistent(votes[tie, True], votes[tie, False])} | {
        tie: is_one
        for tie, is_one in sorted(corrected)
        if corrected[tie, is_one] >= _FEWEST_DOCUMENTS
        and _is_consistent(votes[tie, is_one], votes[tie, not is_one])
    }


def _ties(example: Example, clusters: Clusters) -> dict[Tie, bool]:
    """Whether each two names are one entity, as far as is known.

    Entities in different passages may yet be one, so only those within a passage are apart.
    """
    named = [
        (name, number, span)
        for number, cluster in enumerate(example.known(clusters))
        for span in cluster
        if (name := name_of(example.document, span))
    ]
    ties: dict[Tie, bool] = {}
    for _, group in groupby(named, key=itemgetter(1)):
        names = sorted({name for name, _, _ in group})
        ties |= dict.fromkeys(combinations_with_replacement(names, 2), True)
    for passage in example.reviewed or [Span(0, len(example.document))]:
        decided = (
            n for n in named if n[2].within(passage) and example.weight(n[2]) > EXEMPT_WEIGHT
        )
        for (one, first), (other, second) in combinations(sorted({n[:2] for n in decided}), 2):
            if first != second and (one == other or (one, other) not in ties):
                ties[one, other] = False
    return ties


def _is_consistent(agreeing: float, disagreeing: float) -> bool:
    return agreeing > 0 and agreeing >= _CONSISTENT * (agreeing + disagreeing)


def _hash(words: Sequence[str]) -> int:
    return zlib.crc32(" ".join(words).lower().encode(errors="surrogatepass"))
