"""Stage 3: for each span, a coarse score over earlier spans, then a fine one over the best.

Spans are taken in blocks. A block looks back `reach` spans, and beyond that at the latest spans
worded like its own, so that time and memory are linear and entities still span any distance.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefloop.model.settings import NetworkSettings
from corefloop.model.span_ranker import pairs
from corefloop.model.span_ranker.advice import LinkAdvice
from corefloop.model.span_ranker.layers import rows
from corefloop.model.span_ranker.mentions import Mentions
from corefloop.model.span_ranker.words import CAPITALISED, Words

_BLOCK = 256
_COARSE = 64
_IMPLAUSIBLE = -2.0  # A mention logit; below it, a span is not recalled from beyond the reach.
EXCLUDED = -1e4


@dataclass(frozen=True)
class Antecedents:
    """Logits for one block of spans, against 0 for "no antecedent"; EXCLUDED on later spans."""

    spans: Tensor  # [block]
    pool: Tensor  # [pool]
    coarse: Tensor  # [block, pool]
    candidates: Tensor  # [block, candidates]
    fine: Tensor  # [block, candidates]


class AntecedentScorer(nn.Module):
    def __init__(self, layers: int, settings: NetworkSettings) -> None:
        super().__init__()
        self.settings = settings
        hidden, wording = settings.pair_hidden, len(pairs.WORDING) + layers
        self.sizes = [_COARSE, hidden, hidden // 2]
        self.as_anaphor = nn.Linear(settings.hidden, sum(self.sizes))
        self.as_antecedent = nn.Linear(settings.hidden, sum(self.sizes))
        self.coarse_wording = nn.Parameter(
            torch.tensor([*pairs.WORDING, *[2 / layers] * layers]).log() / 4
        )
        self.coarse_gate = nn.Linear(settings.hidden, wording + 1)
        self.pair = nn.Linear(hidden // 2 + wording + pairs.RELATIONS + 2, hidden, bias=False)
        self.kinds = nn.Parameter(torch.zeros(pairs.PAIR_KINDS, hidden))
        self.fine = nn.Sequential(
            nn.ReLU(inplace=True),
            nn.Linear(hidden, hidden // 2),
            nn.ReLU(inplace=True),
            nn.Linear(hidden // 2, 1),
        )

    def forward(
        self, mentions: Mentions, words: Words, vectors: Tensor, advice: Sequence[LinkAdvice]
    ) -> list[Antecedents]:
        profiles = pairs.profile(mentions, words, vectors)
        pools = _pools(profiles, words, mentions.logits, self.settings.reach, advice)
        return [
            self._score_block(mentions.take(pool), profiles.take(pool), count, words, advice)
            for pool, count in pools
        ]

    def _score_block(
        self,
        pool: Mentions,
        profiles: pairs.Profiles,
        count: int,
        words: Words,
        advice: Sequence[LinkAdvice],
    ) -> Antecedents:
        """The block is the last `count` spans of `pool`."""
        states, index = pool.states[-count:], profiles.index
        query, own, factor = self.as_anaphor(states).split(self.sizes, dim=1)
        key, other, other_factor = self.as_antecedent(pool.states).split(self.sizes, dim=1)
        distance = index[-count:, None] - index  # [block, pool]
        wording = pairs.wording(profiles, count)  # [block, pool, wording]
        gate = self.coarse_gate(states)
        # Never negative: on little data, a free weight learns that a full name is always new.
        trust = (4 * self.coarse_wording).exp() * (0.5 + 2 * gate[:, 1:].sigmoid())
        prior = functional.logsigmoid(pool.logits)
        coarse = (
            query @ key.T / 4
            + weighted_sums(wording, trust)
            + (gate[:, :1] / 4 - 0.6) * distance.clamp(1, self.settings.reach).log()
            + prior[-count:, None]
            + prior
            + sum(source.bias(index[-count:], index) for source in advice)
        ).masked_fill(distance < 1, EXCLUDED)

        best, those = coarse.topk(min(self.settings.antecedents, len(pool)), dim=1)
        these = torch.arange(len(pool) - count, len(pool), device=index.device)[:, None]
        relations, kinds = pairs.relations(profiles, these, those, words)
        features = [
            wording.gather(1, those[:, :, None].expand(-1, -1, wording.shape[2])),
            relations,
            torch.stack([best.softmax(dim=1), prior[those].exp().clamp(max=1)], dim=2).detach(),
        ]
        product = factor[:, None] * rows(other_factor, those)
        hidden = self.pair(torch.cat([product, torch.cat(features, dim=2) * 3], dim=2))
        hidden += own[:, None]  # [block, candidates, hidden]; in place, as it is the largest
        hidden += rows(other, those)
        hidden += rows(self.kinds * 3, kinds)
        fine = best + self.fine(hidden)[:, :, 0] * 2
        return Antecedents(index[-count:], index, coarse, index[those], fine)


def weighted_sums(values: Tensor, weights: Tensor) -> Tensor:
    """From [block, pool, wording] and [block, wording], [block, pool].

    The matrix product's backward pass is an outer product. On a GPU torch hands that to Triton,
    which needs a C compiler. On a CPU the product spares a large temporary.
    """
    if values.is_cpu:
        return (values @ weights[:, :, None])[:, :, 0]
    return (values * weights[:, None]).sum(dim=2)


def _pools(
    spans: pairs.Profiles, words: Words, logits: Tensor, reach: int, advice: Sequence[LinkAdvice]
) -> Iterator[tuple[Tensor, int]]:
    """For each block, the spans it may link to, ending with its own; and how many its own are."""
    keys = list(zip(spans.string.tolist(), (-1 - words.form[spans.head]).tolist(), strict=True))
    plausible = logits > _IMPLAUSIBLE
    memorable, is_plausible = (plausible & (spans.kind >= CAPITALISED)).tolist(), plausible.tolist()
    latest: dict[Hashable, int] = {}
    near = 0
    for first in range(0, len(keys), _BLOCK):
        end = min(first + _BLOCK, len(keys))
        for index in range(near, first - reach):
            if memorable[index]:
                latest.update(dict.fromkeys(keys[index], index))
            for source in advice if is_plausible[index] else ():
                latest.update(dict.fromkeys(source.known_as[index], index))
        near = max(0, first - reach)
        sought = chain(keys[first:end], *(source.seeks[first:end] for source in advice))
        far = {latest[key] for own in sought for key in own if key in latest}
        yield torch.tensor([*sorted(far), *range(near, end)], device=logits.device), end - first
