"""Which of the people who speak or are spoken to a mention stands for."""

import re
from functools import cache
from typing import NamedTuple

from corefloop.corpus.document import Document, Span
from corefloop.corpus.entity_names import is_list_marker
from corefloop.corpus.excerpts import Excerpt, from_whole, in_whole, on_the_whole
from corefloop.corpus.person_names import PersonName, person_name
from corefloop.corpus.pronouns import PRONOUN_KINDS
from corefloop.corpus.quotations import quotation_marks
from corefloop.corpus.speakers.turns import Turn, turns

_I, _YOU = PRONOUN_KINDS["i"], PRONOUN_KINDS["you"]
_LONGEST_NAME = 6
_turns = on_the_whole(turns)


class Part(NamedTuple):
    """A mention's part in a conversation, with people by number. 0 is for none.

    Attributes:
        is_guess: The participant may go by another name too.
        said_by: Of a "you", who says it.
    """

    participant: int = 0
    is_guess: int = 0
    said_by: int = 0


class Participants:
    """An excerpt has those of the whole document."""

    def __init__(self, document: Document) -> None:
        self._document = document
        whole = document.whole if isinstance(document, Excerpt) else document
        found = _turns(document)
        called = dict.fromkeys(name for turn in found for name in (turn.speaker, turn.addressee))
        self._names = {name: _as_name(name) for name in called if name}
        self._bearer = cache(self._find_bearer)
        numbers = {name: number for number, name in enumerate(self._names, start=1)}
        self._numbers = {
            name: numbers[self._bearer(own) or name] for name, own in self._names.items()
        }
        self._turns: list[Turn | None] = [None] * len(whole)
        for turn in found:
            self._turns[slice(*turn.tokens)] = [turn] * (turn.tokens.end - turn.tokens.start)
        self._quotations = quotation_marks(whole) if found else []
        labels = {turn.label: self._numbers[turn.speaker] for turn in found if turn.label}
        self.labels = from_whole(document, labels)

    def speakers(self) -> list[int]:
        """For each token."""
        places = getattr(self._document, "places", range(len(self._document)))
        own = (self._turns[place] for place in places)
        return [self._numbers.get(turn.speaker, 0) if turn else 0 for turn in own]

    def part(self, span: Span) -> Part:
        if not self._names or span.end - span.start > _LONGEST_NAME:
            return Part()
        if span in self.labels:
            return Part(self.labels[span])
        words, place = self._document.tokens[slice(*span)], in_whole(self._document, span).start
        turn, kind = self._turns[place], PRONOUN_KINDS.get(" ".join(words).lower())
        if turn and turn.speaker and kind in (_I, _YOU):
            if self._quotations[place] % 2 or is_list_marker(self._document, span):
                return Part()
            speaker = self._numbers[turn.speaker]
            if kind == _I:
                return Part(speaker, turn.is_guess)
            return Part(self._numbers.get(turn.addressee, 0), True, speaker)
        name = person_name([word for word in words if word != ","])
        return Part(self._numbers.get(self._bearer(name), 0)) if name else Part()

    def _find_bearer(self, name: PersonName) -> str:
        """The participant of whose name this is a form, if there is just one."""
        own = PersonName(name.title, tuple(sorted(name.words)))
        fitting = {
            other: called
            for called, other in reversed(self._names.items())
            if own == other or own.shortens(other)
        }
        fullest = [one for one in fitting if not any(map(one.shortens, fitting))]
        return fitting[fullest[0]] if len(fullest) == 1 else ""


def _as_name(called: str) -> PersonName:
    """The same for "Nora Beck", "BECK, NORA" and "nora.beck@example.org"."""
    words = re.findall(r"[^\W_]+", called.partition("@")[0].title()) or [called]
    name = person_name(words) or PersonName("", tuple(map(str.lower, words)))
    return PersonName(name.title, tuple(sorted(name.words)))
