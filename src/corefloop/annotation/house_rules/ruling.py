"""What house rules make of one document."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from corefloop.annotation.house_rules.rule import Rule, Rules
from corefloop.annotation.house_rules.uses import Use, find_uses, pieces
from corefloop.corpus.document import Document, Span

Cuts = tuple[Span, ...]  # One use of a wording: its usual span, and then the other ways to cut it.
Family = tuple[tuple[Cuts, ...], ...]
Key = tuple[str, ...]


@dataclass(frozen=True)
class Ruling:
    """
    Attributes:
        banned: Spans that are no mentions.
        families: Each is one entity, and has the uses of each of its wordings.
    """

    banned: frozenset[Span] = frozenset()
    families: tuple[Family, ...] = ()

    @cached_property
    def grouped(self) -> frozenset[Span]:
        return frozenset(chain.from_iterable(chain(*chain(*self.families))))

    @cached_property
    def spans(self) -> frozenset[Span]:
        """All that the rules speak of."""
        return self.banned | self.grouped


def ruling_on(document: Document, rules: Rules) -> Ruling:
    """If two wordings claim one use, as "Agreement" and "this Agreement" do, the longer has it."""
    if not rules:
        return Ruling()
    wordings = {pieces(words): words for rule in rules for words in rule.wordings}
    never = {key for rule in rules if rule.kind == "never" for key in rule.keys}
    found: dict[Key, list[Cuts]] = {key: [] for key in wordings}
    taken: set[Span] = set()
    for key in sorted(wordings, key=len, reverse=True):
        for use in find_uses(document.surface[0], wordings[key]):
            cuts = _in_tokens(document, use) if use.stands_alone or key in never else ()
            if cuts and cuts[0] not in taken:
                found[key].append(cuts)
                taken.update(cuts)
    banned = frozenset(span for key in never for cuts in found[key] for span in cuts)
    return Ruling(banned, tuple(_families(rules, found)))


def touched(text: str, rule: Rule) -> list[Use]:
    """The uses that the rule decides in a text, if it is the only one."""
    found = [list(find_uses(text, words)) for words in rule.wordings]
    if rule.kind == "never":
        return found[0]
    found = [[use for use in uses if use.stands_alone] for uses in found]
    uses = sorted({use.start: use for use in chain(*found)}.values())
    return uses if all(found) and len(uses) > 1 else []


def _families(rules: Rules, found: dict[Key, list[Cuts]]) -> Iterator[Family]:
    """Wordings that `same` rules connect are one entity, in a document with two or more of them."""
    families: list[frozenset[Key]] = []
    for rule in (rule for rule in rules if rule.kind != "never"):
        related = [family for family in families if family & rule.keys]
        families = [f for f in families if f not in related] + [rule.keys.union(*related)]
    always = {key for rule in rules if rule.kind == "always" for key in rule.keys}
    for family in families:
        present = [key for key in sorted(family) if found[key]]
        if len(present) > 1 or always.intersection(present):
            yield tuple(tuple(found[key]) for key in present)


def _in_tokens(document: Document, use: Use) -> Cuts:
    """Those of its cuts that lie between tokens and within one sentence."""
    offsets, sentences, cuts = document.surface[1], document.sentence_spans, []
    for start, end in use.cuts:
        span = Span(bisect_left(offsets, (start,)), bisect_left(offsets, (end,)))
        if span.start < span.end and document.characters(span) == (start, end):
            cuts.append(span)
    return tuple(
        span
        for span in cuts
        if span.within(sentences[bisect_left(sentences, (span.start + 1,)) - 1])
    )
