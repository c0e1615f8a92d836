"""Which of its entity's names may take a mention's place."""

import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property

from corefloop.common.words import word_set
from corefloop.corpus.document import Cluster, Document, Span
from corefloop.corpus.entity_names import (
    QUANTIFIERS,
    Name,
    is_heading,
    is_name,
    is_too_long,
    is_variable,
    names_of,
    wording,
)
from corefloop.corpus.languages import ENGLISH
from corefloop.corpus.name_parts import PREPOSITIONS, QUOTES, short_of_modifiers
from corefloop.corpus.pronouns import PRONOUN_KINDS

_PLURALS = word_set("people children men women staff police")
_SINGULAR_KINDS = {PRONOUN_KINDS[word] for word in ("i", "he", "she", "it")}
_OPEN_A_CLAUSE = word_set("who that which")


class Naming:
    """Of one entity. `names` are best first."""

    def __init__(self, document: Document, entity: Cluster) -> None:
        self._document, self.entity = document, entity
        self.names = names_of(document, entity)
        self._in_order = sorted(self.names, key=lambda name: name.mention)
        self._starts = [name.mention.start for name in self._in_order]
        self.own = {name.mention: name for name in self.names}
        pronouns = (document.tokens[s.start].lower() for s in entity if s.end - s.start == 1)
        self._kinds = {PRONOUN_KINDS.get(word) for word in pronouns}

    def options(self, mention: Span) -> list[Name]:
        """The best name, and then the last one before the mention, whose link may be surer.

        A pronoun that follows a variable has that alone, and no other has a variable.
        """
        if not self.names:
            return []
        document, best = self._document, self._best
        if document.language != ENGLISH:
            return [best] * (not best.mention.overlaps(mention))
        last = self._in_order[max(0, bisect_left(self._starts, mention.start) - 1)]
        if mention in self.own:
            found = [best] * self._says_more(best, self.own[mention])
        elif is_variable(document, last.words):
            found = [last] * (last.mention.start < mention.start)
        else:
            found = [best] if last.peers is best.peers else [best, last]
        return [
            name._replace(mention=self._last_peer(name, mention))
            for name in found
            if not name.mention.overlaps(mention) and not is_too_long(document, name.words)
            if name is best or not is_heading(document, name.mention)
            if "@" not in document.words(name.words)
        ]

    def as_an_owner(self, name: Name) -> Name:
        """ "the headings' sense", and not "the headings in this Agreement's sense"."""
        words, start = self._document.tokens[slice(*name.words)], name.words.start
        if is_name(self._document, name.words) or words[1:2] == ("of",):
            return name
        return name._replace(words=Span(start, start + short_of_modifiers(words)))

    def is_plural(self, name: Name) -> bool | None:
        """None for a name such as "Orvex Holdings" or "the Government", unless a pronoun tells."""
        words = [word for word in self._document.tokens[slice(*name.words)] if word not in QUOTES]
        ends = (n for n, word in enumerate(words) if n and word in PREPOSITIONS | _OPEN_A_CLAUSE)
        head = [word.lower() for word in words[: next(ends, len(words))]] or [""]
        if head[0] in QUANTIFIERS - {"any", "no", "all"}:
            return False
        ends_in_s = head[-1].endswith("s") and not head[-1].endswith(("ss", "us", "is"))
        if not (ends_in_s or "and" in head or head[-1] in _PLURALS):
            return False
        if self._kinds & _SINGULAR_KINDS:
            return None if PRONOUN_KINDS["they"] in self._kinds else False
        is_common = "and" in head or head[0] == "the" or not is_name(self._document, name.words)
        return True if is_common or PRONOUN_KINDS["they"] in self._kinds else None

    @cached_property
    def _best(self) -> Name:
        """As the text usually writes it: "the Agreement", and not `"AGREEMENT"`."""
        alike = [self.own[peer] for peer in self.names[0].peers]
        forms = [self._document.words(name.words) for name in alike]
        forms = [re.sub("^The ", "the ", " ".join(form.split())) for form in forms]
        usual, count = Counter(forms).most_common(1)[0]
        return alike[forms.index(usual)] if count > 1 else self.names[0]

    def _last_peer(self, name: Name, mention: Span) -> Span:
        """The nearest mention before it that has the very same words, or else the name's own."""
        at = bisect_left(name.peers, mention)
        words = self._document.words(name.words)
        before = (peer for peer in name.peers[max(0, at - 5) : at][::-1])
        same = (p for p in before if self._document.words(self.own[p].words) == words)
        return next((peer for peer in same if not peer.overlaps(mention)), name.mention)

    def _says_more(self, name: Name, own: Name) -> bool:
        """Whether `name` can replace `own` without the loss of another name or a number."""
        document = self._document
        if own.peers is name.peers or is_variable(document, own.words):
            return False
        if is_variable(document, name.words) or is_heading(document, own.mention):
            return False
        words, known = document.tokens[slice(*own.words)], wording(document, name.words)
        if words[0].lower() in ("a", "an") or {*known} < {*wording(document, own.words)}:
            return False
        if own.words.start > own.mention.start or own.words.end < own.mention.end - 1:
            return False
        telling = [
            word.lower().rstrip(".")
            for at, word in enumerate(words)
            if word[0].isdigit() or (word[0].isupper() and (at or is_name(document, own.words)))
        ]
        news = {*telling} - {*known, "the", "this", "mr", "mrs", "ms", "miss", "dr"}
        is_a_role = len(wording(document, own.words)) == 1 and words[0].lower() == "the"
        return not news or (is_a_role and is_name(document, name.words))
