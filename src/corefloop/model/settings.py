"""What a model is made of and how it is trained. `docs/settings.md` explains each setting."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from corefloop.common.settings import Settings, added_later, merged
from corefloop.corpus.languages import ENGLISH


class EncoderSettings(Settings):
    name: str = "sentence-transformers/all-MiniLM-L12-v2"
    revision: str | None = added_later(None)
    layers: tuple[NonNegativeInt, ...] = Field(default=(3, 5), min_length=1)
    window: int = Field(default=176, ge=16)
    context: NonNegativeInt = 16
    precision: Literal["auto", "float32", "bfloat16", "int8"] = "auto"

    def quantised(self) -> "EncoderSettings":
        """In int8. Only the presets' encoders are known to lose little by it."""
        presets = (preset.get("encoder", {}) for preset in PRESETS.values())
        is_known = any(self == EncoderSettings(revision=self.revision, **own) for own in presets)
        return self.model_copy(update={"precision": "int8"}) if is_known else self


class NetworkSettings(Settings):
    hidden: int = Field(default=256, ge=8, multiple_of=4)
    pair_hidden: int = Field(default=128, ge=2)
    lstm_layers: PositiveInt = 1
    dropout: float = Field(default=0.3, ge=0, le=0.9)
    max_width: PositiveInt = 30
    spans_per_word: PositiveFloat = 0.25
    antecedents: PositiveInt = 24
    reach: PositiveInt = 512


class OptimiserSettings(Settings):
    learning_rate: PositiveFloat = 1.5e-3
    weight_decay: float = Field(default=0.05, ge=0)
    fine_tune: Literal["never", "on_gpu", "always"] = "never"
    encoder_learning_rate: PositiveFloat = 2e-5
    frozen_layers: NonNegativeInt = added_later(0)
    part_tokens: PositiveInt | None = added_later(None)
    restart_average: bool = added_later(False)
    mixed_precision: Literal["never", "on_gpu", "always"] = "on_gpu"


PRESETS: dict[str, dict[str, Any]] = {
    "fast": {},
    "accurate": {
        "encoder": {"name": "FacebookAI/roberta-base", "layers": (5, 8, 10), "window": 256},
        "network": {"hidden": 384, "pair_hidden": 192, "lstm_layers": 2, "antecedents": 40},
        "optimiser": {"fine_tune": "on_gpu"},
    },
    "allennlp": {},
}
_MULTILINGUAL: dict[str, dict[str, Any]] = {  # Laid over the presets, in any language but English.
    "fast": {
        "encoder": {"name": "distilbert/distilbert-base-multilingual-cased", "layers": (2, 4)},
        "optimiser": {"part_tokens": 1000},
    },
    "accurate": {
        "encoder": {"name": "FacebookAI/xlm-roberta-base"},
        "optimiser": {"part_tokens": 1000},
    },
}


class ModelSettings(Settings):
    """The preset's values, except where others are given.

    `allennlp` reads only `glove` and `optimiser.part_tokens`.
    """

    preset: Literal["fast", "accurate", "allennlp"] = "fast"
    device: Literal["auto", "cpu", "cuda"] = "auto"
    encoder: EncoderSettings = EncoderSettings()
    network: NetworkSettings = NetworkSettings()
    optimiser: OptimiserSettings = OptimiserSettings()
    rules: bool = added_later(False)
    glove: str | None = None
    language: str = added_later(ENGLISH)

    @model_validator(mode="before")
    @classmethod
    def _start_from_preset(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        name = str(values.get("preset", "fast"))
        preset = PRESETS.get(name, {})
        if values.get("language", ENGLISH) != ENGLISH:
            preset = merged(preset, _MULTILINGUAL.get(name, {}))
        return merged(preset, values)

    @property
    def is_english(self) -> bool:
        """Models of all other languages have the same features, so each can continue another."""
        return self.language == ENGLISH

    @property
    def uses_rules(self) -> bool:
        return self.rules and self.is_english

    def frozen_encoder(self, *, is_cached: bool, quantised: bool = False) -> EncoderSettings:
        """How it runs. A workspace caches its vectors, which training and serving then share.

        Annotators cannot wait for RoBERTa's exact vectors. The paper's presets, which have no
        `rules`, keep them.
        """
        is_too_slow = is_cached and self.preset == "accurate" and self.rules
        return self.encoder.quantised() if quantised or is_too_slow else self.encoder

    def can_continue(self, earlier: "ModelSettings") -> bool:
        """Whether a model made under the `earlier` settings can be trained on under these."""
        revision = self.encoder.revision or earlier.encoder.revision
        return (
            (self.preset, self.is_english) == (earlier.preset, earlier.is_english)
            and self.encoder.model_copy(update={"revision": revision}) == earlier.encoder
            and (self.network, self.glove) == (earlier.network, earlier.glove)
            and self.optimiser.fine_tune == earlier.optimiser.fine_tune
        )


class Stopping(Settings):
    """Stop after `patience` epochs without a better dev F1, or after `max_epochs`.

    A new model finds no entity at first, so its first `min_steps` documents never end training.
    With `tokens`, the dev set has no say: training ends with the epoch that comes nearest to that
    many tokens, or after `max_epochs`.
    """

    patience: PositiveInt = 2
    max_epochs: PositiveInt = 20
    min_steps: NonNegativeInt = 150
    tokens: PositiveInt | None = added_later(None)
