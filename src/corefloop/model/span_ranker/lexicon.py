"""A learned bias for each wording that a team keeps correcting, and for each such pair."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Self

import torch
from torch import Tensor, nn

from corefloop.corpus.document import Document, Span
from corefloop.model.evidence.document import Evidence
from corefloop.model.span_ranker.advice import LinkAdvice
from corefloop.model.span_ranker.mentions import Mentions
from corefloop.model.wordings import Habits, Tie, Wording, name_of, occurrences

# Logits before training, which are enough to outweigh a defined term.
_MENTION_BIAS, _TIE_BIAS = {True: 12.0, False: -20.0}, {True: 20.0, False: -20.0}
# Two terms must draw each other more than their own earlier uses do. Otherwise they are joined
# only if the very first use finds the other term.
_TWO_TERMS_BIAS = 45.0


def in_lexicon(weight_name: str) -> bool:
    return "lexicon." in weight_name


class Lexicon(nn.Module):
    wordings: Tensor  # [wordings, 3]
    ties: Tensor  # [ties, 2]

    def __init__(self, mentions: Mapping[Wording, float], ties: Mapping[Tie, float]) -> None:
        super().__init__()
        self.register_buffer("wordings", torch.tensor(list(mentions)).long().view(-1, 3))
        self.register_buffer("ties", torch.tensor(list(ties)).long().view(-1, 2))
        self.mention_bias = nn.Parameter(torch.tensor(list(mentions.values())))
        self.tie_bias = nn.Parameter(torch.tensor(list(ties.values())))

    @classmethod
    def of(cls, habits: Habits, stored: Mapping[str, Tensor]) -> Self:
        """`stored` is an earlier lexicon's state, or is empty. The habits replace its entries."""
        mentions: dict[Wording, float] = {}
        ties: dict[Tie, float] = {}
        if stored:
            rows = (Wording(*row) for row in stored["wordings"].tolist())
            mentions.update(zip(rows, stored["mention_bias"].tolist(), strict=True))
            pairs = map(tuple, stored["ties"].tolist())
            ties.update(zip(pairs, stored["tie_bias"].tolist(), strict=True))
        return cls(
            mentions
            | {wording: _MENTION_BIAS[holds] for wording, holds in habits.mentions.items()},
            ties
            | {
                tie: _TWO_TERMS_BIAS if holds and tie[0] != tie[1] else _TIE_BIAS[holds]
                for tie, holds in habits.ties.items()
            },
        )


class LexiconAdvice:
    """With `evidence`, a tie between two defined terms holds for all mentions of their entities."""

    def __init__(self, lexicon: Lexicon, document: Document, evidence: Evidence | None) -> None:
        self._lexicon, self._document, self._evidence = lexicon, document, evidence
        rows = {Wording(*wording): row for row, wording in enumerate(lexicon.wordings.tolist())}
        self.candidates = {span: rows[w] for span, w in occurrences(document, rows).items()}

    def on_mentions(self, mentions: Mentions) -> Tensor:
        bias = self._lexicon.mention_bias
        rows = [self.candidates.get(span, len(bias)) for span in mentions.spans()]
        return nn.functional.pad(bias, (0, 1))[rows]

    def on_links(self, mentions: Mentions) -> LinkAdvice:
        ties, bias = self._lexicon.ties.tolist(), self._lexicon.tie_bias
        names = self._names(mentions.spans(), {name for tie in ties for name in tie})
        here = set[int]().union(*names)
        rows = [row for row, tie in enumerate(ties) if here.issuperset(tie)]
        first, second = (  # [spans, ties]
            bias.new_tensor([[ties[row][side] in own for row in rows] for own in names])
            for side in (0, 1)
        )
        weights = bias[rows] * bias.new_tensor([0.5 if len({*ties[r]}) == 1 else 1 for r in rows])
        partners = defaultdict(list)
        for one, other in (ties[row] for row in rows):
            partners[one].append(other)
            partners[other].append(one)

        # A strong link would otherwise bring back a wording that is never marked.
        unwanted = self.on_mentions(mentions).clamp(max=0)

        def links(block: Tensor, pool: Tensor) -> Tensor:
            forwards = (first[block] * weights) @ second[pool].T
            backwards = (second[block] * weights) @ first[pool].T
            return forwards + backwards + unwanted[block, None] + unwanted[pool]

        known_as = [[("tie", name) for name in own] for own in names]
        seeks = [[("tie", other) for name in own for other in partners[name]] for own in names]
        return LinkAdvice(links, known_as, seeks)

    def _names(self, spans: list[Span], tied: set[int]) -> list[set[int]]:
        """Which of the `tied` names each span goes by."""
        names = [tied & {name_of(self._document, span)} if tied else set() for span in spans]
        if not self._evidence:
            return names
        terms = list(map(self._evidence.terms.entity, spans))
        by_term: defaultdict[int, set[int]] = defaultdict(set)
        for term, own in zip(terms, names, strict=True):
            by_term[term] |= own
        return [by_term[term] if term else own for term, own in zip(terms, names, strict=True)]
