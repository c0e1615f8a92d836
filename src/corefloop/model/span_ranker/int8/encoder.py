"""Word vectors from the graph. Windows are read side by side, each by one thread."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
import torch
from torch import Tensor
from torch.nn import functional

from corefloop.model.settings import EncoderSettings
from corefloop.model.span_ranker.adapter import Adapter
from corefloop.model.span_ranker.int8.checkpoint import Checkpoint
from corefloop.model.span_ranker.int8.graph import INPUT, bert_graph
from corefloop.model.span_ranker.int8.sampling import TEXT
from corefloop.model.span_ranker.precision import weight_bits
from corefloop.model.span_ranker.windows import WindowedEncoder

onnxruntime.disable_telemetry_events()  # In case the program that uses us imported it first.


class Int8Encoder(WindowedEncoder):
    def __init__(
        self, settings: EncoderSettings, checkpoint: Checkpoint, adapter: Adapter | None = None
    ) -> None:
        super().__init__(settings)
        config, self._tokenizer = checkpoint.config, checkpoint.tokenizer
        self.width = config["hidden_size"]
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True
        framed = self._tokenizer.encode("a")
        unknown = self._piece("[UNK]") or self._piece("<unk>") or 0
        self._frame(
            framed.ids, framed.special_tokens_mask, config["max_position_embeddings"], unknown
        )

        self._epsilon = config["layer_norm_eps"]
        self._embeddings = checkpoint.embeddings()
        layers = (checkpoint.layer(number, adapter) for number in range(checkpoint.depth))
        sample = self._embedded(self._tokenizer.encode(TEXT).ids[: self._room])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # It then has no threads of its own for a fork to lose.
        options.log_severity_level = 3  # Errors alone.
        # It would fuse the sums with the normalisations, into an operator that is slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(
            bert_graph(layers, settings.layers, sample, config, weight_bits()),
            options,
            providers=["CPUExecutionProvider"],
        )

    def __call__(self, words: Sequence[str]) -> Tensor:
        return self.vectors(words, torch.device("cpu"))

    def _read(self, rows: list[list[int]], pieces: int) -> Iterator[Tensor]:
        if (threads := min(torch.get_num_threads(), len(rows))) == 1:
            yield from map(self._layers, rows)
            return
        with ThreadPoolExecutor(threads) as pool:
            yield from pool.map(self._layers, rows)

    def _layers(self, ids: list[int]) -> Tensor:
        states = self._session.run(None, {INPUT: self._embedded(ids)[None].numpy()})
        return torch.from_numpy(np.stack(states, axis=2)[0])

    def _embedded(self, ids: list[int]) -> Tensor:
        words, positions, scale, shift = self._embeddings
        summed = words[torch.tensor(ids)] + positions[: len(ids)]
        return functional.layer_norm(summed, (self.width,), scale, shift, eps=self._epsilon)

    def _split(self, words: list[str]) -> list[list[int]]:
        return [self._tokenizer.encode(word, add_special_tokens=False).ids for word in words]

    def _spelling(self, piece: int) -> str:
        return self._tokenizer.id_to_token(piece) or ""

    def _piece(self, spelling: str) -> int | None:
        return self._tokenizer.token_to_id(spelling)
