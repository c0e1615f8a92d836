"""All the evidence about one document, in the form that a network reads."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from corefloop.corpus.document import Document, Span
from corefloop.corpus.person_names import person_name
from corefloop.model.evidence import edges, people, terms, voices
from corefloop.model.evidence.participants import Participants


class MentionSigns(NamedTuple):
    """What speaks for or against a span's being a mention."""

    is_use: float
    is_term: float
    is_name: float
    is_rival: float
    is_ragged: float
    is_before_a_definition: float


class Traits(NamedTuple):
    """What speaks for or against a link, once two spans' are compared. 0 is for none."""

    term: int
    is_name: int  # The one that its term stands for.
    defined_after: int
    person: int
    gender: int
    voice: int


class Evidence:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.terms, self.participants = terms.Terms(document), Participants(document)
        self.speakers = self.participants.speakers()
        self._voices = voices.voices(document, self.speakers)
        self.candidates = list(self.terms.mentions)
        self.signs = cache(self._signs)  # Training asks again in each epoch.

    def traits(self, spans: Sequence[Span], likely: Sequence[bool]) -> list[Traits]:
        """Only a `likely` mention is taken for somebody's name."""
        document, defined = self._document, self.terms
        names = [
            person_name(document.tokens[slice(*span)])
            if is_likely and span not in defined.mentions
            else None
            for span, is_likely in zip(spans, likely, strict=True)
        ]
        return [
            Traits(
                defined.entity(span),
                defined.mentions.get(span, (0, None))[1] == terms.NAME,
                defined.defined_after(span),
                person,
                gender or people.pronoun_gender(document, span),
                self._voices.get(span, 0),
            )
            for span, (person, gender) in zip(spans, people.people(names), strict=True)
        ]

    def _signs(self, span: Span) -> MentionSigns:
        _, role = self.terms.mentions.get(span, (0, None))
        return MentionSigns(
            role == terms.USE,
            role == terms.TERM,
            role == terms.NAME,
            self.terms.is_rival(span),
            role is None and edges.is_ragged(self._document, span),
            self.terms.defined_after(span) > 0,
        )
