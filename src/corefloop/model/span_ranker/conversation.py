"""What it weighs that a mention stands for a speaker or an addressee."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from corefloop.corpus.document import Span
from corefloop.model.evidence.participants import Participants
from corefloop.model.span_ranker.advice import LinkAdvice
from corefloop.model.span_ranker.antecedents import weighted_sums
from corefloop.model.span_ranker.mentions import Mentions

_PRIORS = {  # In logits.
    "same participant": 7.0,
    "another participant": -7.0,
    "the addressee": 2.0,
    "perhaps another": -2.0,
    "you and who says it": -7.0,
    "is a label": 4.0,
}


class ConversationWeights(nn.Module):
    """A learned change to each prior, for each span."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(len(_PRIORS), hidden))

    def forward(self, states: Tensor) -> Tensor:
        return states.new_tensor(list(_PRIORS.values())) + states @ self.weight.T


@dataclass(frozen=True)
class WeighedConversation:
    weights: ConversationWeights
    participants: Participants

    @property
    def candidates(self) -> list[Span]:
        return list(self.participants.labels)

    def on_mentions(self, mentions: Mentions) -> Tensor:
        is_label = [span in self.participants.labels for span in mentions.spans()]
        return mentions.states.new_tensor(is_label) * self.weights(mentions.states)[:, -1]

    def on_links(self, mentions: Mentions) -> LinkAdvice:
        parts = list(map(self.participants.part, mentions.spans()))
        table = torch.tensor(parts, device=mentions.states.device)  # [spans, fields]
        weights = self.weights(mentions.states)[:, :-1]

        def bias(block: Tensor, pool: Tensor) -> Tensor:
            signs = _signs(table[block, None].unbind(2), table[None, pool].unbind(2))
            return weighted_sums(signs, weights[block])

        keys = [[("participant", part.participant)] if part.participant else [] for part in parts]
        known_as = [[] if part.said_by else own for part, own in zip(parts, keys, strict=True)]
        return LinkAdvice(bias, known_as, keys)


def _signs(these: tuple[Tensor, ...], those: tuple[Tensor, ...]) -> Tensor:
    """From parts [block, 1] and [1, pool], [block, pool, signs] in the order of their priors."""
    who, is_guess, said_by = these
    their_who, their_guess, their_said_by = those
    known, same = (who > 0) & (their_who > 0), who == their_who
    has_you, has_guess = (said_by > 0) | (their_said_by > 0), (is_guess | their_guess) > 0
    signs = [
        known & same & ~has_you,
        known & ~same & ~has_guess,
        known & same & has_you,
        known & ~same & has_guess,
        ((said_by > 0) & (their_said_by == 0) & (said_by == their_who))
        | ((their_said_by > 0) & (said_by == 0) & (their_said_by == who)),
    ]
    return torch.stack([sign.float() for sign in signs], dim=2)
