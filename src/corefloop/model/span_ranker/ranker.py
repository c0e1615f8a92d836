"""The `fast` and `accurate` resolvers: an encoder, frozen or fine-tuned, under the network."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any, Self

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from corefloop.annotation.example import EXEMPT_WEIGHT, Example
from corefloop.annotation.scores import Scores
from corefloop.common.errors import CorefloopError
from corefloop.common.progress import track
from corefloop.corpus.document import Document, Span
from corefloop.model.evidence.document import Evidence
from corefloop.model.hub import pinned
from corefloop.model.interface import describe
from corefloop.model.settings import ModelSettings
from corefloop.model.span_ranker.adapter import Adapter
from corefloop.model.span_ranker.advice import Advice
from corefloop.model.span_ranker.conversation import WeighedConversation
from corefloop.model.span_ranker.devices import (
    chosen_device,
    gpu_errors_explained,
    has_bfloat16_gpu,
    limit_threads,
    why_gpu_is_unusable,
)
from corefloop.model.span_ranker.encoder import Encoder
from corefloop.model.span_ranker.lexicon import Lexicon, LexiconAdvice, in_lexicon
from corefloop.model.span_ranker.loss import document_loss
from corefloop.model.span_ranker.network import Network
from corefloop.model.span_ranker.optimisation import Optimiser
from corefloop.model.span_ranker.weighing import WeighedEvidence
from corefloop.model.span_ranker.word_vectors import FrozenVectors
from corefloop.model.span_ranker.words import Words, describe_words
from corefloop.model.wordings import Habits

WEIGHTS = "network.safetensors"
_ENCODER, ADAPTER = "encoder", "adapter"
_CALIBRATION_DOCUMENTS, _CALIBRATION_WORDS = 32, 500
_LOSS_SCALE = 0.01  # Brings a usual document's gradient near the norm at which it is clipped.
_WITHOUT_EVIDENCE = 0.2  # The share of steps. It misses much, so the network must manage alone.


class SpanRanker:
    device: str
    pace = 1.0
    _trained: nn.ModuleList

    def __init__(self, settings: ModelSettings, singletons: bool, cache: Path | None) -> None:
        if settings.device == "cuda" and chosen_device("cuda") == "cpu":
            raise CorefloopError(
                "model.device is cuda, but torch finds no GPU that it can use. "
                + (why_gpu_is_unusable() or "Set it to auto or cpu.")
            )
        self._set_up(settings, singletons, steps=0)
        if self._applies(settings.optimiser.fine_tune):
            self._encoder: Encoder | FrozenVectors = Encoder(settings.encoder).to(self.device)
            width = self._encoder.width
        else:
            encoder = settings.frozen_encoder(is_cached=bool(cache))
            self._encoder = FrozenVectors(encoder, self.device, cache, digest=None)
            width = self._encoder.encoder.width
        self.settings = settings.model_copy(update={"encoder": pinned(settings.encoder)})
        self._build(width)

    @classmethod
    def load(
        cls,
        folder: Path,
        settings: ModelSettings,
        description: Mapping[str, Any],
        cache: Path | None,
        *,
        quantised: bool = False,
    ) -> Self:
        self = cls.__new__(cls)
        self._set_up(settings, description["singletons"], description["steps"])
        if digest := description["frozen_encoder"]:
            encoder = settings.frozen_encoder(is_cached=bool(cache), quantised=quantised)
            copy = folder / _ENCODER if (folder / _ENCODER).is_dir() else None
            adapter = Adapter.read(folder / ADAPTER) if description.get("adapter") else None
            if adapter and adapter.digest != description["adapter"]:
                raise CorefloopError(f"{folder / ADAPTER} is damaged. Restore it.")
            self._encoder = FrozenVectors(encoder, self.device, cache, digest, copy, adapter)
        else:
            self._encoder = Encoder(settings.encoder, folder / _ENCODER)
        try:
            weights = load_file(folder / WEIGHTS)
            self._build(weights["centre"].shape[1], "cpu")  # A GPU's errors are not the file's.
            self.network.restore(weights)
        except (SafetensorError, RuntimeError) as error:
            cause = str(error).partition("\n")[0]
            raise CorefloopError(f"{folder / WEIGHTS} is damaged ({cause}). Restore it.") from None
        with gpu_errors_explained():
            self._trained.to(self.device)
        return self

    def save(self, folder: Path) -> None:
        save_file(
            {k: v.cpu().contiguous() for k, v in self.network.state_dict().items()},
            folder / WEIGHTS,
        )
        if isinstance(self._encoder, Encoder):
            self._encoder.save(folder / _ENCODER)
            describe(self, folder, frozen_encoder=None)
        elif adapter := self._encoder.adapter:
            adapter.write(folder / ADAPTER)
            describe(self, folder, frozen_encoder=self._encoder.digest, adapter=adapter.digest)
        else:
            describe(self, folder, frozen_encoder=self._encoder.digest)

    def add_encoder(self, folder: Path) -> None:
        """Put a frozen encoder beside the saved model, which then needs no download."""
        if not (folder / _ENCODER).is_dir():
            Encoder(self.settings.encoder).save(folder / _ENCODER)

    @torch.no_grad()
    def score(self, document: Document, spans: Sequence[Span] = ()) -> Scores:
        if not len(document):
            return Scores.empty()
        words, advice = self._described(document)
        # Called directly, so that it can free the vectors as soon as it has standardised them.
        forward = self.network.forward
        output = forward(self._vectors(document), words, spans, advice, only=bool(spans))
        return output.scores(self.singletons)

    def epochs(self, examples: Sequence[Example], seed: int) -> Iterator[float]:
        examples = [example for example in examples if len(example.document)]
        if size := self.settings.optimiser.part_tokens:
            examples = [part for example in examples for part in example.parts(size)]
        rng = Random(seed)
        torch.manual_seed(seed)
        if not self.steps:
            self._build(self.network.centre.shape[1])  # Again, now that there is a seed.
            self._calibrate(rng.sample(examples, min(len(examples), _CALIBRATION_DOCUMENTS)))
        tuned = self._encoder_to_tune()
        optimiser = Optimiser(
            self.network, tuned, self.settings.optimiser, len(examples), self.pace
        )
        tokens = sum(len(example.document) for example in examples)
        described = [(e, *self._described(e.document)) for e in examples]
        self._before, self._after = self._weights(), dict[str, Tensor]()
        # An average that counts a starter's steps too would take epochs to let go of its weights.
        uncounted = self.steps if self.settings.optimiser.restart_average else 0
        while True:
            (self._trained if tuned else self.network).train()
            total = 0.0
            for step in track(rng.sample(described, len(described)), "Epoch"):
                loss = self._loss(*step, rng)
                optimiser.step(loss * _LOSS_SCALE, self.steps - uncounted)
                self.steps += 1
                total += loss.item()
            self._trained.eval()
            optimiser.swap()
            yield total / tokens
            optimiser.swap()

    def add_habits(self, habits: Habits) -> None:
        if any(habits):
            known = self.network.lexicon.state_dict() if self.network.lexicon else {}
            self.network.lexicon = Lexicon.of(habits, known).to(self.device)

    def mix(self, share: float) -> None:
        self._after = self._after or self._weights()
        self._trained.load_state_dict(
            {
                name: value if in_lexicon(name) else self._before[name].lerp(value, share)
                for name, value in self._after.items()
            }
        )

    def remember(self) -> None:
        self._best = self._weights()

    def recall(self) -> None:
        self._trained.load_state_dict(self._best)

    def _weights(self) -> dict[str, Tensor]:
        return {name: value.clone() for name, value in self._trained.state_dict().items()}

    def _loss(self, example: Example, words: Words, advice: list[Advice], rng: Random) -> Tensor:
        if self.network.evidence and rng.random() < _WITHOUT_EVIDENCE:
            advice = [source for source in advice if isinstance(source, LexiconAdvice)]
        habitual = [s for a in advice if isinstance(a, LexiconAdvice) for s in a.candidates]
        # Guesses at those wordings were made before the habit was known.
        guessed = {span: 0.0 for span in habitual if example.weight(span) <= EXEMPT_WEIGHT}
        example = replace(example, weights={**example.weights, **guessed})
        mentions = chain.from_iterable(example.document.clusters or ())
        output = self.network(self._vectors(example.document), words, mentions, advice)
        return document_loss(output, example, habitual)

    def _described(self, document: Document) -> tuple[Words, list[Advice]]:
        network, evidence, advice = self.network, None, list[Advice]()
        if network.evidence:
            advice.append(WeighedEvidence(network.evidence, evidence := Evidence(document)))
            if any(evidence.speakers):
                advice.append(
                    WeighedConversation(network.evidence.conversation, evidence.participants)
                )
        if network.lexicon:
            advice.append(LexiconAdvice(network.lexicon, document, evidence))
        rules, english = self.settings.uses_rules, self.settings.is_english
        speakers = evidence.speakers if evidence else ()
        words = describe_words(document, speakers, rules=rules, english=english)
        return words.to(self.device), advice

    def _set_up(self, settings: ModelSettings, singletons: bool, steps: int) -> None:
        self.settings, self.singletons, self.steps = settings, singletons, steps
        self.device = chosen_device(settings.device)
        limit_threads()

    def _encoder_to_tune(self) -> Encoder | None:
        """The settings decide on this device, whatever was done where the model was trained."""
        if not self._applies(self.settings.optimiser.fine_tune):
            if isinstance(self._encoder, Encoder):
                self._encoder.requires_grad_(False)
            return None
        if isinstance(self._encoder, FrozenVectors):
            self._encoder = self._encoder.trainable(self.settings.encoder)
            self._trained.append(self._encoder)
        self._encoder.freeze(self.settings.optimiser.frozen_layers)
        return self._encoder

    def _build(self, width: int, device: str | None = None) -> None:
        settings, layers = self.settings, len(self.settings.encoder.layers)
        self.network = Network(layers, width, settings.network, evidence=settings.uses_rules)
        tuned = [self._encoder] if isinstance(self._encoder, Encoder) else []
        self._trained = nn.ModuleList([self.network, *tuned]).to(device or self.device).eval()

    def _vectors(self, document: Document) -> Tensor:
        if isinstance(self._encoder, FrozenVectors):
            return self._encoder(document)
        mixed = self._applies(self.settings.optimiser.mixed_precision)
        mixed = mixed and (self.device == "cpu" or has_bfloat16_gpu())
        with torch.autocast(self.device, torch.bfloat16, enabled=mixed):
            return self._encoder(document.tokens)

    @torch.no_grad()
    def _calibrate(self, examples: Sequence[Example]) -> None:
        sample = [
            self._vectors(e.document)[:_CALIBRATION_WORDS].clone()
            for e in track(examples, "Encoding")
        ]
        self.network.calibrate(torch.cat(sample))

    def _applies(self, when: str) -> bool:
        return when == "always" or (when == "on_gpu" and self.device == "cuda")
