"""AdamW at a constant rate, with a running average of the weights.

The average gains what a decaying rate would, yet lets training stop after any epoch and go on
in the next session.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from corefloop.model.settings import OptimiserSettings
from corefloop.model.span_ranker.lexicon import in_lexicon

_WARM_UP = 30
_ENCODER_WARM_UP = 200
_LEXICON_RATE = 0.15  # Its few biases are in logits, and most steps do not see them.
_GRADIENT_NORM = 5.0
_AVERAGED_SHARE = 1 / 6  # The average reaches back over about this share of all steps,
_LONGEST_AVERAGE = 3  # and at most this many epochs.


def _ramp(steps: int) -> Callable[[int], float]:
    return lambda step: min(1, (step + 1) / steps)


class Optimiser:
    def __init__(
        self,
        network: nn.Module,
        encoder: nn.Module | None,
        settings: OptimiserSettings,
        epoch_length: int,
        pace: float,
    ) -> None:
        own = [weight for name, weight in network.named_parameters() if not in_lexicon(name)]
        groups = [{"params": own, "lr": pace * settings.learning_rate}]
        warm_ups = [_WARM_UP]
        if biases := [w for name, w in network.named_parameters() if in_lexicon(name) and len(w)]:
            groups.append({"params": biases, "lr": _LEXICON_RATE, "weight_decay": 0.0})
            warm_ups.append(1)
        if encoder:
            tuned = [weight for weight in encoder.parameters() if weight.requires_grad]
            groups.append({"params": tuned, "lr": settings.encoder_learning_rate})
            warm_ups.append(_ENCODER_WARM_UP)
        self._adam = torch.optim.AdamW(
            groups, betas=(0.9, 0.98), weight_decay=settings.weight_decay, fused=True
        )
        self._rates = torch.optim.lr_scheduler.LambdaLR(self._adam, list(map(_ramp, warm_ups)))
        self._weights = [weight for group in self._adam.param_groups for weight in group["params"]]
        self._average = [weight.detach().clone() for weight in self._weights]
        self._longest = _LONGEST_AVERAGE * epoch_length

    def step(self, loss: Tensor, steps_so_far: int) -> None:
        loss.backward()
        nn.utils.clip_grad_norm_(self._weights, _GRADIENT_NORM, foreach=True)
        self._adam.step()
        self._rates.step()
        self._adam.zero_grad()
        reach = min(1 + steps_so_far * _AVERAGED_SHARE, self._longest)
        for average, weight in zip(self._average, self._weights, strict=True):
            average.lerp_(weight.detach(), 1 / reach)

    def swap(self) -> None:
        """Put the averaged weights in the model; or, called again, the ones being trained."""
        for index, weight in enumerate(self._weights):
            weight.data, self._average[index] = self._average[index], weight.data
