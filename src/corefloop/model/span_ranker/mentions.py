"""Stage 2: score every span cheaply, look closely at the best, and keep the best of those."""

from dataclasses import dataclass
from math import ceil

import torch
from torch import Tensor, nn
from torch.nn import functional

from corefloop.corpus.document import Span
from corefloop.model.settings import NetworkSettings
from corefloop.model.span_ranker.layers import Dropout, rows
from corefloop.model.span_ranker.words import Words

_BOUNDARY = 64
_FEWEST_SPANS = 8
_EXCLUDED = -1e4


@dataclass(frozen=True)
class Proposals:
    """Every span up to the greatest width, by first word and width less one."""

    logits: Tensor  # [words, widths]
    allowed: Tensor  # [words, widths]


@dataclass(frozen=True)
class Mentions:
    """Candidate spans in reading order."""

    start: Tensor  # [spans]
    last: Tensor  # [spans], inclusive
    logits: Tensor  # [spans]
    states: Tensor  # [spans, hidden]
    positions: Tensor  # [spans, widths]: the span's words, padded with its last
    inside: Tensor  # [spans, widths]: False on the padding
    attention: Tensor  # [spans, widths]: which of the words is the head

    def __len__(self) -> int:
        return len(self.start)

    def spans(self) -> list[Span]:
        return list(map(Span, self.start.tolist(), (self.last + 1).tolist()))

    def take(self, indices: Tensor) -> "Mentions":
        return Mentions(**{name: rows(value, indices) for name, value in vars(self).items()})

    def pool(self, vectors: Tensor) -> Tensor:
        """Weigh each span's word vectors by attention: [words, width] -> [spans, width]."""
        return _pool(vectors, self.positions, self.inside, self.attention)


class MentionProposer(nn.Module):
    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        self.max_width = settings.max_width
        self.boundaries = nn.Sequential(nn.Linear(settings.hidden, 4 * _BOUNDARY), nn.GELU())
        self.first = nn.Linear(2 * _BOUNDARY, _BOUNDARY + 1)
        self.last = nn.Linear(2 * _BOUNDARY, _BOUNDARY + 1)
        self.width_bias = nn.Parameter(-2 - torch.arange(1.0, self.max_width + 1).log() * 1.5)

    def forward(self, states: Tensor, words: Words) -> Proposals:
        as_first, as_last = self.boundaries(states).chunk(2, dim=1)
        first, last = self.first(as_first), self.last(as_last)  # [words, boundary + 1]
        agreement = _banded_products(first[:, 1:], last[:, 1:], self.max_width)  # [words, widths]
        logits = first[:, :1] + self._ahead(last[:, 0], 0) + agreement / 2 + self.width_bias
        allowed = self._ahead(words.stretch, -1) == words.stretch[:, None]
        return Proposals(logits.masked_fill(~allowed, _EXCLUDED), allowed)

    def _ahead(self, values: Tensor, padding: int) -> Tensor:
        """[words] -> [words, widths]"""
        return functional.pad(values, (0, self.max_width - 1), value=padding).unfold(
            0, self.max_width, 1
        )


class MentionScorer(nn.Module):
    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        hidden, self.max_width = settings.hidden, settings.max_width
        self.head = nn.Linear(hidden, 1)
        self.span = nn.Linear(3 * hidden, hidden)
        self.width = nn.Embedding(self.max_width, hidden)
        nn.init.normal_(self.width.weight, std=0.1)
        self.rivalry = nn.Linear(3, hidden, bias=False)
        self.dropout = Dropout(settings.dropout)
        self.score = nn.Sequential(
            nn.Linear(hidden, hidden // 2), nn.GELU(), nn.Linear(hidden // 2, 1)
        )

    def forward(
        self, states: Tensor, proposals: Proposals, start: Tensor, last: Tensor
    ) -> Mentions:
        widths = torch.arange(self.max_width, device=start.device)
        width = (last - start).clamp(max=self.max_width - 1)  # A labelled span may be wider.
        inside = widths <= width[:, None]  # [spans, widths]
        positions = torch.minimum(start[:, None] + widths, last[:, None])
        attention = (
            rows(self.head(states)[:, 0], positions).masked_fill(~inside, _EXCLUDED).softmax(1)
        )
        proposed = rows(proposals.logits.flatten(), start * self.max_width + width).clamp(min=-12)
        parts = [
            rows(states, start),
            rows(states, last),
            _pool(states, positions, inside, attention),
        ]
        rivalry = _rivalry(proposed.detach(), start, last, len(states))
        spans = self.span(torch.cat(parts, dim=1)) + self.width(width) + self.rivalry(rivalry)
        spans = self.dropout(functional.gelu(spans))  # [spans, hidden]
        logits = proposed / 2 + self.score(spans)[:, 0]
        return Mentions(start, last, logits, spans, positions, inside, attention)


def span_budget(words: int, spans_per_word: float) -> int:
    return max(ceil(words * spans_per_word), _FEWEST_SPANS)


def best_proposals(proposals: Proposals, count: int, forced: Tensor) -> tuple[Tensor, Tensor]:
    """First and last words of the `count` best spans and the `forced` ones, in reading order."""
    words, widths = proposals.logits.shape
    count = min(count, int(proposals.allowed.sum()))
    best = proposals.logits.detach().flatten().topk(count, sorted=False).indices
    start = best // widths
    keys = torch.cat([start * words + start + best % widths, forced]).unique()
    return keys // words, keys % words


def _rivalry(logits: Tensor, start: Tensor, last: Tensor, words: int) -> Tensor:
    """A span's probability, and its share among the spans with its first word, and its last."""
    odds = logits.float().clamp(max=20).exp()
    shares = [
        odds / odds.new_zeros(words).index_add_(0, edge, odds)[edge] for edge in (start, last)
    ]
    return torch.stack([logits.sigmoid(), *shares], dim=1)


def _pool(vectors: Tensor, positions: Tensor, inside: Tensor, weights: Tensor) -> Tensor:
    sizes = inside.sum(dim=1)
    return functional.embedding_bag(
        positions[inside],
        vectors,
        sizes.cumsum(0) - sizes,
        mode="sum",
        per_sample_weights=weights[inside],
    )


def _banded_products(left: Tensor, right: Tensor, band: int) -> Tensor:
    """result[i, w] = left[i] · right[i + w], by matrix products over blocks of `band` rows."""
    count = len(left)
    padding = -count % band
    blocks = functional.pad(left, (0, 0, 0, padding)).view(-1, band, left.shape[1])
    ahead = functional.pad(right, (0, 0, 0, padding + band)).unfold(0, 2 * band, band)
    products = blocks @ ahead  # [blocks, band, 2 * band]
    offsets = torch.arange(band, device=left.device)
    diagonals = (offsets[:, None] + offsets).expand(len(blocks), -1, -1)
    return products.gather(2, diagonals).flatten(0, 1)[:count]
