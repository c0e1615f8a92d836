"""House rules that would have spared people a correction which they keep making."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from itertools import chain
from typing import Any, NamedTuple

from corefloop.annotation.constraints import Constraints
from corefloop.annotation.house_rules.rule import Kind, Rule, Rules
from corefloop.annotation.recipes import weighted
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Clusters, Document, Span
from corefloop.corpus.terms.definitions import QUOTES
from corefloop.model.wordings import (
    FEWEST_DOCUMENTS,
    Tally,
    Wording,
    name_of,
    tally_mentions,
    tally_ties,
    wording_of,
)

_FEWEST_CORRECTIONS = 3
_CONSISTENT = 0.9
_LONGEST = 8  # Tokens.


class Suggestion(NamedTuple):
    """For a `same` rule, each document counts once."""

    rule: Rule
    corrections: int
    opposite: int

    def to_record(self) -> dict[str, Any]:
        counts = {"corrections": self.corrections, "opposite": self.opposite}
        return self.rule.to_record() | {"sentence": self.rule.sentence} | counts


def suggested_rules(
    answered: Iterable[tuple[Document, Constraints, Clusters]], rules: Rules = ()
) -> list[Suggestion]:
    """The commonest first, and none that repeats or contradicts one of `rules`.

    Each document comes with what people have decided in it, and the model's unaided guesses.
    """
    examples, guesses, names = [], [], dict[Wording, int]()
    spellings: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)
    for document, constraints, guessed in answered:
        examples.append(example := weighted(document, Scores.empty(), constraints))
        guesses.append(guessed)
        for span in set(
            filter(example.is_known, chain(*guessed, *example.document.clusters or ()))
        ):
            wording = wording_of(document, span)
            if wording.length <= _LONGEST and QUOTES.isdisjoint(document.tokens[slice(*span)][:-1]):
                words = document.words(Span(span.start, span.start + wording.length))
                spellings[wording][words] += 1
                spellings[names.setdefault(wording, name_of(document, span))][words] += 1
    ties = tally_ties(examples, guesses)
    found: list[tuple[Kind, tuple[Hashable, ...], Tally]] = []
    for (wording, is_mention), tally in tally_mentions(examples, guesses).items():
        name = names.get(wording, 0)
        is_one = name and ties[(name, name), True].is_consistent(_CONSISTENT)
        if tally.corrected >= _FEWEST_CORRECTIONS and (is_one or not is_mention):
            found.append(("always" if is_mention else "never", (wording,), tally))
    found += [
        ("same", tie, tally)
        for (tie, is_one), tally in ties.items()
        if is_one and tally.corrected >= FEWEST_DOCUMENTS
    ]
    suggestions = (
        Suggestion(
            Rule(
                kind, tuple(" ".join(spellings[key].most_common(1)[0][0].split()) for key in keys)
            ),
            tally.corrected,
            round(tally.opposing),
        )
        for kind, keys, tally in found
        if tally.is_consistent(_CONSISTENT) and all(spellings[key] for key in keys)
    )
    new = (
        s for s in suggestions if not any(s.rule.repeats(r) or s.rule.contradicts(r) for r in rules)
    )
    return sorted(new, key=lambda one: (-one.corrections, one.rule.wordings))
