"""Which forms of a name belong to one person, and what a title or a pronoun says of gender."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from corefloop.corpus.document import Document, Span
from corefloop.corpus.person_names import FEMALE, MALE, PersonName
from corefloop.corpus.pronouns import PRONOUN_KINDS

_GENDERS = {PRONOUN_KINDS["he"]: MALE, PRONOUN_KINDS["she"]: FEMALE}
_CLEAR_MAJORITY = 0.8


def pronoun_gender(document: Document, span: Span) -> int:
    kind = PRONOUN_KINDS.get(document.tokens[span.start].lower(), -1)
    return _GENDERS.get(kind, 0) if span.end - span.start == 1 else 0


def people(names: Sequence[PersonName | None]) -> list[tuple[int, int]]:
    """For each name, its bearer's number and gender. Both are 0 where they are not known."""
    full = _full_names(Counter(filter(None, names)))
    numbers = {name: number for number, name in enumerate(full, start=1)}
    return [(numbers[full[n]], n.gender or full[n].gender) if n else (0, 0) for n in names]


def _full_names(counts: Mapping[PersonName, int]) -> dict[PersonName, PersonName]:
    """Each name, with the fullest that it clearly stands for. That may be itself."""
    with_word = defaultdict(list)
    for name in counts:
        for word in name.words:
            with_word[word].append(name)
    full: dict[PersonName, PersonName] = {}
    for name in sorted(counts, key=lambda name: (-len(name.words), not name.title)):
        uses: Counter[PersonName] = Counter()
        for other in filter(name.shortens, with_word[name.words[0]]):
            uses[full.get(other, other)] += counts[other]
        best, most = uses.most_common(1)[0] if uses else (name, 0)
        # In a family, "Mrs Musgrove" may well be none of those whose first names are told.
        is_family = name.title and any(
            (other.title or other.words[1:]) and full.get(other, other) not in (name, best)
            for other in with_word[name.words[-1]]
        )
        full[name] = best if most >= _CLEAR_MAJORITY * uses.total() and not is_family else name
    return full
