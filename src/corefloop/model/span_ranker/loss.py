"""The loss: is each span a mention, and how much probability goes to its true antecedents."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from corefloop.annotation.example import MODEL_WEIGHT, Example
from corefloop.corpus.document import Span
from corefloop.model.span_ranker.antecedents import EXCLUDED
from corefloop.model.span_ranker.mentions import Proposals
from corefloop.model.span_ranker.network import Output

_NO_ENTITY = -1
_MENTION_WEIGHT = 0.5
_COARSE_WEIGHT = 0.3


def document_loss(output: Output, example: Example, explained: Iterable[Span] = ()) -> Tensor:
    """The lexicon proposes the `explained` spans, so the proposer learns nothing from them."""
    clusters = example.document.clusters or ()
    entities = {span: entity for entity, cluster in enumerate(clusters) for span in cluster}
    examined, device = output.examined, output.kept.device
    spans = examined.spans()
    entity = torch.tensor([entities.get(span, _NO_ENTITY) for span in spans], device=device)
    weight = torch.tensor([example.weight(span) for span in spans], device=device)

    loss = _MENTION_WEIGHT * _proposal_loss(output.proposals, entities, example, explained)
    loss = loss + _MENTION_WEIGHT * _mention_loss(examined.logits, entity != _NO_ENTITY, weight)
    entity, weight = entity[output.kept], weight[output.kept]
    for block in output.blocks:
        own, trust = entity[block.spans, None], weight[block.spans]
        fine = _antecedent_loss(block.fine, own, entity[block.candidates], example.is_sparse)
        coarse = _antecedent_loss(block.coarse, own, entity[block.pool], example.is_sparse)
        loss = loss + (trust * (fine + _COARSE_WEIGHT * coarse)).sum()
    return loss


def _proposal_loss(
    proposals: Proposals, mentions: Iterable[Span], example: Example, explained: Iterable[Span]
) -> Tensor:
    words, widths = proposals.logits.shape
    is_mention = np.zeros((words, widths), np.float32)
    weight = np.full((words, widths), example.default_weight, np.float32)
    for passages, trusted in ((example.model_labelled, MODEL_WEIGHT), (example.reviewed, 1)):
        for start, end in passages:
            weight[start:end][np.arange(start, end)[:, None] + np.arange(widths) < end] = trusted
    weights = {**example.weights, **dict.fromkeys(explained, 0.0)}
    for table, values in ((is_mention, dict.fromkeys(mentions, 1.0)), (weight, weights)):
        for (start, end), value in values.items():
            if end - start <= widths:
                table[start, end - start - 1] = value
    device = proposals.logits.device
    trust = torch.from_numpy(weight).to(device) * proposals.allowed
    return _mention_loss(proposals.logits, torch.from_numpy(is_mention).to(device), trust)


def _mention_loss(logits: Tensor, is_mention: Tensor, weight: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        logits.float(), is_mention.float(), weight, reduction="sum"
    )


def _antecedent_loss(logits: Tensor, own: Tensor, others: Tensor, is_sparse: bool) -> Tensor:
    """Minus the log of the mass on true antecedents, or on "none" if none is there: [spans]."""
    if is_sparse:
        logits = logits.masked_fill(others == _NO_ENTITY, EXCLUDED)
    true = (own == others) & (own != _NO_ENTITY) & (logits > EXCLUDED / 2)
    true = torch.cat([~true.any(dim=1, keepdim=True), true], dim=1)
    logits = functional.pad(logits.float(), (1, 0))
    return logits.logsumexp(dim=1) - logits.masked_fill(~true, EXCLUDED).logsumexp(dim=1)
