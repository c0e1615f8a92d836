"""A person stays one entity over any distance, under each form of their name."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import chain

import numpy as np

from corefloop.annotation.scores import NO_CANDIDATE, Scores
from corefloop.corpus.document import Document, Span
from corefloop.corpus.person_names import FEMALE, MALE, PersonName, person_name
from corefloop.corpus.pronouns import PRONOUN_KINDS
from corefloop.model.rules.editing import chain_of, with_links, without_links, without_spans

_GENDERS = {PRONOUN_KINDS["he"]: MALE, PRONOUN_KINDS["she"]: FEMALE}
_SURE = 0.9
_PRONOUNS_A_NAME = 0.05  # A name with fewer "he" and "she" than this is a place's or a thing's.
_CLEAR_MAJORITY = 0.8
_FEW = 3  # A name this rare may still be a nickname for somebody else.
_MANY = 12  # With more, one wrong link would do more harm than the right one could do good.


def with_people_joined(document: Document, scores: Scores, settled: Collection[Span]) -> Scores:
    """The `settled` mentions are another rule's."""
    pronoun = np.array([_pronoun_gender(document, span) for span in scores.spans])
    rows_of = _names(document, scores, settled)
    votes = _gender_votes(scores, rows_of, pronoun)
    genders = {
        name: name.gender or _majority(votes[name], 0.5)
        for name, rows in rows_of.items()
        if name.title or votes[name].total() >= max(0.5, _PRONOUNS_A_NAME * len(rows))
    }
    people: dict[PersonName, list[int]] = defaultdict(list)
    gender = pronoun.copy()
    for name, full in _full_names(genders, rows_of).items():
        people[full] += rows_of[name]
        gender[rows_of[name]] = full.gender or name.gender or _majority(votes[name], _FEW)
    for full in people.keys() - genders.keys():  # A full name that no pronoun follows.
        people[full] += rows_of[full]
    groups = [sorted(rows) for rows in people.values()]
    links: dict[int, tuple[int, int, float]] = {}
    for rows in groups:
        links |= chain_of(rows, rows[0], _SURE)
    scores = without_spans(scores, _parts_of_names(scores, set(chain(*groups))))
    scores = without_links(scores, gender[:, None] * gender[scores.antecedents] < 0)
    scores = with_links(scores, links)
    return with_links(scores, _wrongly_joined(scores, groups))


def _pronoun_gender(document: Document, span: Span) -> int:
    kind = PRONOUN_KINDS.get(document.tokens[span.start].lower(), -1)
    return _GENDERS.get(kind, 0) if span.end - span.start == 1 else 0


def _names(
    document: Document, scores: Scores, settled: Collection[Span]
) -> dict[PersonName, list[int]]:
    """The likely mentions that are names, less any that overlaps a likelier one."""
    likelihood = np.maximum(scores.mentions, 1 - scores.no_antecedent)
    taken = {token for span in settled for token in range(*span)}
    rows_of: dict[PersonName, list[int]] = defaultdict(list)
    for row in np.argsort(-likelihood, kind="stable")[: np.sum(likelihood > 0.5)].tolist():
        span = scores.spans[row]
        if taken.isdisjoint(range(*span)) and (name := person_name(document.tokens[slice(*span)])):
            rows_of[name].append(row)
            taken.update(range(*span))
    return rows_of


def _parts_of_names(scores: Scores, names: set[int]) -> dict[int, int]:
    """Such as "Walter" in "Sir Walter", each with the row of the whole name."""
    covering = {token: row for row in names for token in range(*scores.spans[row])}
    return {
        row: covering[span.start]
        for row, span in enumerate(scores.spans)
        if covering.get(span.start, row) != row and span.within(scores.spans[covering[span.start]])
    }


def _gender_votes(
    scores: Scores, rows_of: Mapping[PersonName, list[int]], pronoun: np.ndarray
) -> dict[PersonName, Counter[int]]:
    """How much "he" and how much "she" points at each name."""
    received = {}
    for gender in (MALE, FEMALE):
        chosen = (pronoun == gender)[:, None] & (scores.antecedents != NO_CANDIDATE)
        received[gender] = np.bincount(
            scores.antecedents[chosen], scores.links[chosen], len(pronoun)
        )
    return {
        name: Counter({gender: mass[rows].sum() for gender, mass in received.items()})
        for name, rows in rows_of.items()
    }


def _majority(votes: Counter[int], fewest: float) -> int:
    gender, most = votes.most_common(1)[0]
    return gender if most >= max(fewest, _CLEAR_MAJORITY * votes.total()) else 0


def _full_names(
    genders: Mapping[PersonName, int], rows_of: Mapping[PersonName, list[int]]
) -> dict[PersonName, PersonName]:
    """Each person's name, with the fullest that it clearly stands for. That may be itself."""
    with_word = defaultdict(list)
    for name in rows_of:
        for word in name.words:
            with_word[word].append(name)
    full: dict[PersonName, PersonName] = {}
    for name in sorted(genders, key=lambda name: (-len(name.words), not name.title)):
        uses: Counter[PersonName] = Counter()
        for other in filter(name.shortens, with_word[name.words[0]]):
            if genders[name] * genders.get(other, 0) >= 0:
                uses[full.get(other, other)] += len(rows_of[other])
        best, most = uses.most_common(1)[0] if uses else (name, 0)
        # In a family, "Mrs Musgrove" may well be none of those whose first names are told.
        is_family = name.title and any(
            (other.title or other.words[1:]) and full.get(other, other) not in (name, best)
            for other in with_word[name.words[-1]]
        )
        full[name] = best if most >= _CLEAR_MAJORITY * uses.total() and not is_family else name
    return full


def _wrongly_joined(scores: Scores, people: list[list[int]]) -> dict[int, tuple[int, int, float]]:
    """The first mentions through which two people have become one entity, or well might."""
    rows = np.arange(len(scores.spans))
    best = scores.antecedents[rows, scores.links.argmax(axis=1)]
    root = np.where(scores.no_antecedent < 0.5, best, rows)
    while (root != root[root]).any():
        root = root[root]
    firsts = sorted(mentions[0] for mentions in people if len(mentions) > _FEW)
    earliest = {root[first]: first for first in reversed(firsts)}
    later = [first for first in firsts if earliest[root[first]] != first]
    later += [mentions[0] for mentions in people if len(mentions) > _MANY]
    return dict.fromkeys(later, (NO_CANDIDATE, NO_CANDIDATE, _SURE))
