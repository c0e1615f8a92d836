"""The wordings that a team keeps correcting in one way.

Retraining learns them as habits, which are biases, and `suggesting` offers them as house rules.
A model knows a wording only by its hash, so that it can be passed on without the team's words.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import (
    chain,
    combinations,
    combinations_with_replacement,
    compress,
    groupby,
    zip_longest,
)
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
_FEWEST_CORRECTIONS, FEWEST_DOCUMENTS = 2, 2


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


class Tally(NamedTuple):
    """How often people corrected the model in one way, labelled that way, and did the opposite."""

    corrected: int = 0
    agreeing: float = 0
    opposing: float = 0

    def is_consistent(self, share: float = _CONSISTENT) -> bool:
        return self.agreeing > 0 and self.agreeing >= share * (self.agreeing + self.opposing)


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
    # An excerpt may lack all that a likely mention could be linked to. That is no miss.
    likely = [set(compress(scored.spans, scored.mentions > 0.5)) for scored in scores]
    mentions = {
        wording: is_mention
        for (wording, is_mention), tally in tally_mentions(examples, guesses, likely).items()
        if tally.is_consistent() and tally.corrected >= _MOSTLY_WRONG * tally.agreeing
    }
    ties = tally_ties(examples, guesses)
    always = {
        name_of(example.document, span)
        for example in examples
        for span in chain(*example.document.clusters or ())
        if mentions.get(wording_of(example.document, span))
    }
    # A wording that is always marked is one entity with itself, unless the labels say otherwise.
    repeats = [((name, name), True) for name in sorted(always - {0})]
    corrected = [key for key, tally in ties.items() if tally.corrected >= FEWEST_DOCUMENTS]
    return Habits(mentions, dict(k for k in repeats + corrected if ties[k].is_consistent()))


def tally_mentions(
    examples: Sequence[Example], guesses: Sequence[Clusters], likely: Sequence[set[Span]] = ()
) -> dict[tuple[Wording, bool], Tally]:
    """For each wording that people have repeatedly made a mention, or no mention."""
    corrected: defaultdict[tuple[Wording, bool], list[str]] = defaultdict(list)  # Where.
    labels = [set(chain(*example.document.clusters or ())) for example in examples]
    for example, marked, guessed, excused in zip_longest(examples, labels, guesses, likely):
        found = set(chain(*guessed))
        for span in (marked - found).difference(excused or ()) | (found - marked):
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
        (wording, holds): Tally(
            len(corrected[wording, holds]), seen[wording, holds], seen[wording, not holds]
        )
        for wording, holds in sorted(repeated)
    }


def tally_ties(
    examples: Sequence[Example], guesses: Sequence[Clusters]
) -> defaultdict[tuple[Tie, bool], Tally]:
    """Each document has one vote, since "the Company" is another party in each contract."""
    votes: Counter[tuple[Tie, bool]] = Counter()
    corrected: Counter[tuple[Tie, bool]] = Counter()
    for example, guessed in zip(examples, guesses, strict=True):
        guessed_ties = _ties(example, guessed)
        for tie, is_one in _ties(example, example.document.clusters or ()).items():
            votes[tie, is_one] += 1
            corrected[tie, is_one] += tie[0] != tie[1] and guessed_ties.get(tie, False) != is_one
    tallies = {
        (tie, holds): Tally(corrected[tie, holds], votes[tie, holds], votes[tie, not holds])
        for tie, holds in sorted(votes)
    }
    return defaultdict(Tally, tallies)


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


def _hash(words: Sequence[str]) -> int:
    return zlib.crc32(" ".join(words).lower().encode(errors="surrogatepass"))
