"""What can be said of two spans apart from their learned states: wording, distance, speakers."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from corefloop.model.span_ranker.layers import rows
from corefloop.model.span_ranker.mentions import Mentions
from corefloop.model.span_ranker.words import CAPITALISED, COMMON, KINDS, Words

WORDING = (
    0.3,
    0.5,
    5,
    0.3,
    1,
    0.5,
    0.5,
    0.5,
)  # What each measure of `wording` weighs before training.
RELATIONS = 31
PAIR_KINDS = KINDS * KINDS * 3


@dataclass(frozen=True)
class Profiles:
    """One entry a span in every field."""

    index: Tensor
    start: Tensor
    last: Tensor
    head: Tensor  # The position of the word with the most attention.
    string: Tensor  # The same number for the same words.
    kind: Tensor
    forms: Tensor  # [spans, widths]
    attention: Tensor  # [spans, widths]
    content: Tensor  # [spans, widths]: each word's share of the span, by rarity
    meaning: Tensor  # [spans, layers, width]: unit vectors from the encoder

    def take(self, indices: Tensor) -> "Profiles":
        return Profiles(**{name: rows(value, indices) for name, value in vars(self).items()})


def profile(mentions: Mentions, words: Words, vectors: Tensor) -> Profiles:
    """`vectors` is [words, layers, width]."""
    forms = words.form[mentions.positions]
    head = mentions.start + mentions.attention.argmax(dim=1)
    content = words.rarity[mentions.positions] * mentions.inside
    meaning = mentions.pool(vectors.flatten(1)).view(len(mentions), *vectors.shape[1:])
    one_word = mentions.start == mentions.last
    kind = torch.where(words.kind[mentions.last] == CAPITALISED, CAPITALISED, COMMON)
    return Profiles(
        index=torch.arange(len(mentions), device=head.device),
        start=mentions.start,
        last=mentions.last,
        head=head,
        string=(forms * mentions.inside).unique(dim=0, return_inverse=True)[1],
        kind=torch.where(one_word, words.kind[mentions.start], kind),
        forms=forms,
        attention=mentions.attention,
        content=content / content.sum(dim=1, keepdim=True),
        meaning=functional.normalize(meaning, dim=2),
    )


def wording(pool: Profiles, count: int) -> Tensor:
    """How alike the last `count` spans are to all in `pool`: [count, pool, measures]."""
    vocabulary, forms = pool.forms.unique(return_inverse=True)

    def bag(weights: Tensor) -> Tensor:
        return weights.new_zeros(len(forms), len(vocabulary)).scatter_add(1, forms, weights)

    heads, content = bag(pool.attention), bag(pool.content)  # [pool, vocabulary]
    present = (content > 0).to(content.dtype)
    same = pool.string[-count:, None] == pool.string
    nominal = (pool.kind[-count:, None] >= CAPITALISED) & (pool.kind >= CAPITALISED)
    measures = [
        same,
        same & nominal,
        same & (pool.kind == CAPITALISED) & (pool.kind[-count:, None] == CAPITALISED),
        (pool.kind[-count:, None] == pool.kind) & (pool.kind < CAPITALISED),
        heads[-count:] @ heads.T,
        heads[-count:] @ present.T * nominal,
        content[-count:] @ present.T * nominal,
        present[-count:] @ content.T * nominal,
        *(layer[-count:] @ layer.T for layer in pool.meaning.unbind(1)),
    ]
    return torch.stack([measure.float() for measure in measures], dim=2)


def relations(spans: Profiles, these: Tensor, those: Tensor, words: Words) -> tuple[Tensor, Tensor]:
    """For spans `these` [spans, 1] and their candidates `those` [spans, candidates]:
    features [spans, candidates, RELATIONS], and one of the PAIR_KINDS [spans, candidates].
    """

    def apart(values: Tensor) -> Tensor:
        return values[these] - values[those]

    start = spans.start
    distance, sentences = apart(spans.index).clamp(min=1), apart(words.sentence[start])
    turns, marks = apart(words.turn[start]), apart(words.quotation[start])
    quoted = words.quotation[start] % 2 == 1
    both_quoted = quoted[these] & quoted[those]
    same_speaker = apart(words.speaker[start]) == 0
    nested = spans.last[those] >= start[these]
    features = [
        distance.log().clamp(max=6.5) / 3,
        apart(start).clamp(0, 2000).log1p() / 4,
        sentences.clamp(0, 100).log1p() / 2,
        *(distance <= limit for limit in (1, 2, 4, 8, 16, 32, 64)),
        *(sentences <= limit for limit in (0, 1, 2, 4)),
        nested,
        nested & (apart(start) == 0),
        nested & (apart(spans.last) == 0),
        apart(spans.head) == 0,
        start[these] - spans.last[those] == 1,
        start[these] - spans.last[those] == 2,
        apart(words.form[start]) == 0,
        apart(words.form[spans.last]) == 0,
        apart(words.form[spans.head]) == 0,
        same_speaker,
        turns == 0,
        turns == 1,
        both_quoted & (marks == 0),
        both_quoted & (marks == 2),
        both_quoted & (marks == 4),
        quoted[these] != quoted[those],
        marks == 1,
    ]
    # Whether "I" and "you" corefer turns on the voice: the same, another, or not known.
    voice = torch.where(same_speaker, 2 * ((quoted[these] | quoted[those]) & (marks != 0)), 1)
    kinds = (spans.kind[these] * KINDS + spans.kind[those]) * 3 + voice
    return torch.stack([feature.float() for feature in features], dim=2), kinds
