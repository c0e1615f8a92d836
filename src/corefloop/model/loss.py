"""The loss: is each span a mention, and how much probability goes to its true antecedents."""

import torch
from torch import Tensor
from torch.nn import functional

from corefloop.corpus.document import Span
from corefloop.example import Example
from corefloop.model.antecedents import EXCLUDED
from corefloop.model.network import Output

_NO_ENTITY = -1
_MENTION_WEIGHT = 0.5
_COARSE_WEIGHT = 0.3


def document_loss(output: Output, example: Example) -> Tensor:
    clusters = example.document.clusters or ()
    entities = {span: entity for entity, cluster in enumerate(clusters) for span in cluster}
    examined, device = output.examined, output.kept.device
    spans = list(map(Span, examined.start.tolist(), (examined.last + 1).tolist()))
    entity = torch.tensor([entities.get(span, _NO_ENTITY) for span in spans], device=device)
    weight = torch.tensor([example.weight(span) for span in spans], device=device)

    loss = _MENTION_WEIGHT * _proposal_loss(output, dict.fromkeys(entities, 1.0), example)
    loss = loss + _MENTION_WEIGHT * _mention_loss(examined.logits, entity != _NO_ENTITY, weight)
    entity, weight = entity[output.kept], weight[output.kept]
    for block in output.blocks:
        own, trust = entity[block.spans, None], weight[block.spans]
        fine = _antecedent_loss(block.fine, own, entity[block.candidates])
        coarse = _antecedent_loss(block.coarse, own, entity[block.pool])
        loss = loss + (trust * (fine + _COARSE_WEIGHT * coarse)).sum()
    return loss


def _proposal_loss(output: Output, mentions: dict[Span, float], example: Example) -> Tensor:
    logits = output.proposals.logits

    def table(values: dict[Span, float], default: float) -> Tensor:
        result = torch.full(logits.shape, default)
        for (start, end), value in values.items():
            if end - start <= logits.shape[1]:
                result.numpy()[start, end - start - 1] = value
        return result.to(logits.device)

    weight = table(dict(example.weights), example.default_weight) * output.proposals.allowed
    return _mention_loss(logits, table(mentions, 0.0), weight)


def _mention_loss(logits: Tensor, is_mention: Tensor, weight: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logits.float(), is_mention.float(), weight, reduction="sum"
    )


def _antecedent_loss(logits: Tensor, own: Tensor, others: Tensor) -> Tensor:
    """The negative log of the mass on true antecedents, or on "none" if none is on offer: [spans]."""
    true = (own == others) & (own != _NO_ENTITY) & (logits > EXCLUDED / 2)
    true = torch.cat([~true.any(dim=1, keepdim=True), true], dim=1)
    logits = functional.pad(logits.float(), (1, 0))
    return logits.logsumexp(dim=1) - logits.masked_fill(~true, EXCLUDED).logsumexp(dim=1)
