"""A span-ranking resolver after Lee et al. (2017; 2018), one document a pass."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefloop.annotation.scores import NO_CANDIDATE, Scores
from corefloop.corpus.document import Span
from corefloop.model.settings import NetworkSettings
from corefloop.model.span_ranker.advice import Advice
from corefloop.model.span_ranker.antecedents import EXCLUDED, Antecedents, AntecedentScorer
from corefloop.model.span_ranker.context import ContextReader
from corefloop.model.span_ranker.lexicon import Lexicon, in_lexicon
from corefloop.model.span_ranker.mentions import (
    MentionProposer,
    Mentions,
    MentionScorer,
    Proposals,
    best_proposals,
    span_budget,
)
from corefloop.model.span_ranker.weighing import EvidenceWeights
from corefloop.model.span_ranker.words import Words
from corefloop.model.wordings import Habits

_EXAMINED_PER_KEPT = 1.6
_LIKELY = -0.5  # A mention logit.
_LINK_OVER_MENTION = 3


@dataclass(frozen=True)
class Output:
    proposals: Proposals
    examined: Mentions
    kept: Tensor  # The indices of the examined spans that `blocks` count from.
    blocks: list[Antecedents]

    def scores(self, singletons: bool) -> Scores:
        mentions = self.examined.take(self.kept)
        fine = torch.cat([block.fine for block in self.blocks]).float()  # [spans, candidates]
        candidates = torch.cat([block.candidates for block in self.blocks])
        is_mention = mentions.logits.float().sigmoid()
        # In a short text, "you" must not settle for the one earlier span, however poor.
        links = functional.pad(fine, (1, 0)).softmax(dim=1)[:, 1:]
        links = links.minimum(_LINK_OVER_MENTION * is_mention[candidates])
        return Scores(
            spans=tuple(mentions.spans()),
            antecedents=candidates.masked_fill(fine < EXCLUDED / 2, NO_CANDIDATE).cpu().numpy(),
            links=links.cpu().numpy(),
            mentions=is_mention.cpu().numpy(),
            singletons=singletons,
        )


class Network(nn.Module):
    centre: Tensor
    scale: Tensor

    def __init__(
        self, layers: int, width: int, settings: NetworkSettings, *, evidence: bool = False
    ) -> None:
        super().__init__()
        self.settings = settings
        self.register_buffer("centre", torch.zeros(layers, width))
        self.register_buffer("scale", torch.ones(layers, width))
        self.context = ContextReader(layers * width, settings)
        self.proposer = MentionProposer(settings)
        self.mentions = MentionScorer(settings)
        self.antecedents = AntecedentScorer(layers, settings)
        self.evidence = EvidenceWeights(settings.hidden) if evidence else None
        self.lexicon: Lexicon | None = None

    def restore(self, weights: dict[str, Tensor]) -> None:
        """If they were trained without evidence, as in format 1, evidence weighs its priors."""
        own = {name: w for name, w in self.state_dict().items() if name.startswith("evidence.")}
        weights = own | {n: w for n, w in weights.items() if own or not n.startswith("evidence.")}
        if stored := {n.removeprefix("lexicon."): w for n, w in weights.items() if in_lexicon(n)}:
            self.lexicon = Lexicon.of(Habits({}, {}), stored).to(self.centre.device)
        self.load_state_dict(weights)

    def calibrate(self, sample: Tensor) -> None:
        """Standardise by these word vectors: a few of an encoder's dimensions dwarf the rest."""
        self.centre.copy_(sample.float().mean(dim=0))
        self.scale.copy_(1 / (sample.float().std(dim=0, correction=0) + 1e-3))

    def forward(
        self,
        vectors: Tensor,
        words: Words,
        forced: Iterable[Span] = (),
        advice: Sequence[Advice] = (),
        *,
        only: bool = False,
    ) -> Output:
        """`vectors` is [words, layers, width]. The `forced` spans are kept, or `only` they."""
        count = len(words)
        forced = chain(forced, *(source.candidates for source in advice if not only))
        keys = [span.start * count + span.end - 1 for span in forced]
        forced_keys = torch.tensor(keys, dtype=torch.int64, device=vectors.device)
        vectors = (vectors - self.centre).mul_(self.scale)
        states = self.context(vectors.flatten(1), words)  # [words, hidden]

        proposals = self.proposer(states, words)
        budget = span_budget(count, self.settings.spans_per_word)
        start, last = best_proposals(proposals, round(budget * _EXAMINED_PER_KEPT), forced_keys)
        examined = self.mentions(states, proposals, start, last)
        bias = sum(source.on_mentions(examined) for source in advice)
        examined = replace(examined, logits=examined.logits + bias)

        # Text dense in mentions, such as a contract, has more of them than the budget.
        keep = torch.isin(start * count + last, forced_keys)
        if not only:
            keep |= examined.logits > _LIKELY
            keep[examined.logits.topk(min(budget, len(examined))).indices] = True
        kept = keep.nonzero()[:, 0]
        mentions = examined.take(kept)
        blocks = self.antecedents(mentions, words, vectors, [s.on_links(mentions) for s in advice])
        return Output(proposals, examined, kept, blocks)
