"""The entities that a document's definitions make: a name, its terms, and every use of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from corefloop.corpus.document import Document, Span
from corefloop.corpus.terms.definitions import find_definitions
from corefloop.corpus.terms.parties import PartyFinder
from corefloop.corpus.terms.proper_names import has_legal_form
from corefloop.corpus.terms.uses import Wording, find_uses, with_article, wording_of


@dataclass(eq=False)
class DefinedEntity:
    """
    Attributes:
        name: Its proper name, beside the definition. Only a party has one.
        definition: Where the wording of its first definition is.
        terms: The mentions that define its terms.
        uses: The other mentions by a term or by the name.
    """

    name: Span | None
    definition: Span
    terms: list[Span] = field(default_factory=list)
    uses: list[Span] = field(default_factory=list)

    @property
    def mentions(self) -> list[Span]:
        return sorted({*filter(None, [self.name]), *self.terms, *self.uses})


Meanings = dict[Wording, list[tuple[int, DefinedEntity]]]  # From which token on each one holds.


def defined_entities(document: Document, *, unused_parties: bool = False) -> list[DefinedEntity]:
    """No span is in two of them. A term that the text never uses again is taken for a quotation."""
    meanings = _meanings(document.tokens)
    entities = list(dict.fromkeys(e for known in meanings.values() for _, e in known))
    taken = {at for e in entities for mention in e.mentions for at in range(*mention)}
    parties = {wording for wording, known in meanings.items() if known[0][1].name}
    for wording, use in find_uses(document, meanings.keys(), parties):
        if taken.isdisjoint(range(*use)):
            known = meanings[wording]
            entity = next((e for at, e in reversed(known) if at <= use.start), known[0][1])
            entity.uses.append(use)
    return [entity for entity in entities if entity.uses or (unused_parties and entity.name)]


def _meanings(tokens: Sequence[str]) -> Meanings:
    meanings: Meanings = defaultdict(list)
    finder = PartyFinder(tokens)
    taken: set[int] = set()
    for definition in find_definitions(tokens):
        name = finder.name(definition)
        terms = [wording_of(tokens[slice(*term)]) for term in definition.terms]
        names = [wording_of(tokens[slice(*name)])] if name else []
        by_name, by_term = (
            next((meanings[w][-1][1] for w in wordings if w in meanings), None)
            for wordings in (names, terms)
        )
        if not definition.is_marked and (not name or by_name or (by_term and by_term.name)):
            continue  # As in an address for notices.
        if by_name and not finder.is_in_a_list and not {*terms[0]} <= {*names[0]}:
            by_name, name, names = None, None, []  # A party is named in passing.
        if by_term and by_term.name and name:
            # Only a new list of parties, as in an exhibit, gives a term to another.
            is_another = wording_of(tokens[slice(*by_term.name)])[0] != names[0][0]
            if is_another and finder.is_in_a_list and has_legal_form(names[0]):
                by_term = None
            else:
                by_name, name, names = None, None, []
        entity = by_name or by_term or DefinedEntity(None, definition.extent)
        if name and not entity.name and taken.isdisjoint(range(*name)):
            entity.name = name
        entity.terms += (with_article(tokens, term, quoted=True) for term in definition.terms)
        taken.update(*(range(*span) for span in (*definition.terms, name or Span(0, 0))))
        for wording in (*names, *terms):
            meanings[wording].append((definition.extent.start, entity))
    return meanings
