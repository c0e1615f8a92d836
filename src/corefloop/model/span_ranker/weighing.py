"""What each kind of evidence weighs: a prior, and a learned change to it for each span."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from corefloop.corpus.document import Span
from corefloop.model.evidence.document import Evidence, MentionSigns, Traits
from corefloop.model.evidence.voices import NARRATOR, WE, YOU
from corefloop.model.span_ranker.advice import LinkAdvice
from corefloop.model.span_ranker.antecedents import weighted_sums
from corefloop.model.span_ranker.conversation import ConversationWeights
from corefloop.model.span_ranker.mentions import Mentions

# In logits. A model of format 1 has no more than these, so they are part of that format's meaning.
_MENTION_PRIORS = MentionSigns(
    is_use=7, is_term=7, is_name=7, is_rival=-7, is_ragged=-7, is_before_a_definition=0
)
_LINK_PRIORS = {
    "same term": 8.0,
    "another term": -8.0,
    "from a term to none": -3.0,
    "to the phrase that it defines": 4.0,
    "same person": 2.0,
    "another person": -1.0,
    "another gender": -5.0,
    "we and you": -8.0,
    "narrator": 3.0,
}
_MORE_FOR_A_NAME = 1  # Or a term may go to the address that stands between it and the name.


class EvidenceWeights(nn.Module):
    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.mentions = nn.Linear(hidden, len(_MENTION_PRIORS))
        self.links = nn.Linear(hidden, len(_LINK_PRIORS))
        self.conversation = ConversationWeights(hidden)
        for weight in self.parameters():
            nn.init.zeros_(weight)


@dataclass(frozen=True)
class WeighedEvidence:
    weights: EvidenceWeights
    evidence: Evidence

    @property
    def candidates(self) -> list[Span]:
        return self.evidence.candidates

    def on_mentions(self, mentions: Mentions) -> Tensor:
        states = mentions.states
        signs = states.new_tensor(list(map(self.evidence.signs, mentions.spans())))
        weights = states.new_tensor(_MENTION_PRIORS) + self.weights.mentions(states)
        return (signs * weights).sum(dim=1)

    def on_links(self, mentions: Mentions) -> LinkAdvice:
        states = mentions.states
        traits = self.evidence.traits(mentions.spans(), (mentions.logits > 0).tolist())
        table = torch.tensor(traits, device=states.device)  # [spans, traits]
        weights = states.new_tensor(list(_LINK_PRIORS.values())) + self.weights.links(states)

        def bias(block: Tensor, pool: Tensor) -> Tensor:
            signs = _link_signs(table[block, None].unbind(2), table[None, pool].unbind(2))
            return weighted_sums(signs, weights[block])

        keys = list(map(_keys, traits))
        return LinkAdvice(bias, keys, keys)


def _link_signs(these: tuple[Tensor, ...], those: tuple[Tensor, ...]) -> Tensor:
    """From traits [block, 1] and [1, pool], [block, pool, signs] in the order of their priors."""
    term, _, _, person, gender, voice = these
    their_term, is_name, defined_after, their_person, their_gender, their_voice = those
    signs = [
        ((term > 0) & (term == their_term)) * (1 + _MORE_FOR_A_NAME * is_name),
        (term > 0) & (their_term > 0) & (term != their_term),
        (term > 0) & (their_term == 0) & (term != defined_after),
        (term > 0) & (term == defined_after),
        (person > 0) & (person == their_person),
        (person > 0) & (their_person > 0) & (person != their_person),
        gender * their_gender < 0,
        ((voice == WE) & (their_voice == YOU)) | ((voice == YOU) & (their_voice == WE)),
        (voice == NARRATOR) & (their_voice == NARRATOR),
    ]
    return torch.stack([sign.float() for sign in signs], dim=2)


def _keys(traits: Traits) -> list[tuple[str, int]]:
    known = {"term": traits.term, "person": traits.person, "narrator": traits.voice == NARRATOR}
    return [key for key in known.items() if key[1]]
