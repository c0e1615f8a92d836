"""Small layers that the network's stages share."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """As torch's, from one random byte an element: on a CPU its Bernoulli draws cost far more."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.threshold = round(rate * 256)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.threshold:
            return values
        count = values.numel()
        bits = torch.empty(count // 8 + 1, dtype=torch.int64, device=values.device)
        noise = bits.random_(-(2**63), None).view(torch.uint8)[:count].view(values.shape)
        return values * (noise >= self.threshold).to(values.dtype).mul_(
            256 / (256 - self.threshold)
        )


def rows(table: Tensor, indices: Tensor) -> Tensor:
    """`table[indices]`, with a backward pass that is quick and repeatable on a CPU."""
    return table.index_select(0, indices.flatten()).view(*indices.shape, *table.shape[1:])
