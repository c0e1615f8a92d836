"""A script for AllenNLP's Python 3.10. It imports nothing of corefloop's.

Each line of input is `[command, arguments]` in JSON, and each line of output the result.
The model has the settings of section 4.2 of the paper.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params
from allennlp.data import Batch, Instance, Vocabulary
from allennlp.data.token_indexers import SingleIdTokenIndexer, TokenCharactersIndexer
from allennlp.models import Model
from allennlp.nn import util
from allennlp_models.coref import CoreferenceResolver
from allennlp_models.coref.util import make_coref_instance
from safetensors.numpy import load_file, save_file
from torch.nn import functional

Sentences = list[list[str]]
WIDEST_SPAN = 10
CHARACTER_FILTERS, CONTEXT, FEATURE = 100, 200, 20
INDEXERS = {
    "tokens": SingleIdTokenIndexer(),
    "token_characters": TokenCharactersIndexer(min_padding_length=5),
}


@Model.register("coref-with-scores")
class ScoredResolver(CoreferenceResolver):
    """AllenNLP's resolver returns only its best links. This keeps the scores behind them.

    It also gives the same scores for a third of the arithmetic. The first layer reads a span, its
    antecedent and their product, and only the product has to be multiplied out for every pair.
    """

    def _compute_coreference_scores(
        self,
        spans: torch.Tensor,  # [1, spans, width]
        antecedents: torch.Tensor,  # [1, spans, candidates, width]
        partial_scores: torch.Tensor,  # [1, spans, candidates], as are the next two
        allowed: torch.Tensor,
        offsets: torch.Tensor,
    ) -> torch.Tensor:
        layers = self._antecedent_feedforward._module
        first, second = layers._linear_layers
        of_span, of_antecedent, of_product, of_distance = first.weight.split(spans.shape[2], dim=1)
        earlier = (torch.arange(spans.shape[1])[:, None] - offsets).clamp(min=0)
        distances = util.bucket_values(offsets, num_total_buckets=self._num_distance_buckets)
        hidden = (  # [1, spans, candidates, hidden]
            functional.linear(spans, of_span, first.bias)[:, :, None]
            + functional.embedding(earlier, functional.linear(spans[0], of_antecedent))
            + functional.linear(spans[:, :, None] * antecedents, of_product)
            + functional.linear(self._distance_embedding(distances), of_distance)
        )
        hidden = layers._dropout[1](second(layers._dropout[0](hidden.relu())).relu())
        scores = self._antecedent_scorer(hidden)[..., 0] + partial_scores
        scores = scores.masked_fill(~allowed, torch.finfo(scores.dtype).min)
        self.scores = functional.pad(scores, (1, 0))  # "No antecedent" scores 0.
        return self.scores


def configuration(dimensions: int, characters: int, trainable: bool) -> Params:
    word = dimensions + CHARACTER_FILTERS
    span = 4 * CONTEXT + word + FEATURE
    layers = {"num_layers": 2, "hidden_dims": 150, "activations": "relu", "dropout": 0.2}
    embedders = {
        "tokens": {"type": "embedding", "embedding_dim": dimensions, "trainable": trainable},
        "token_characters": {
            "type": "character_encoding",
            "embedding": {"embedding_dim": 16, "num_embeddings": characters},
            "encoder": {
                "type": "cnn",
                "embedding_dim": 16,
                "num_filters": CHARACTER_FILTERS,
                "ngram_filter_sizes": [5],
            },
        },
    }
    initialisers = [
        [r".*(linear_layers.*|scorer\._module\.|_embedding\.)weight", {"type": "xavier_normal"}],
        [r"_context_layer\._module\.weight_hh.*", {"type": "orthogonal"}],
    ]
    return Params(
        {
            "type": "coref-with-scores",
            "text_field_embedder": {"token_embedders": embedders},
            "context_layer": {
                "type": "lstm",
                "input_size": word,
                "hidden_size": CONTEXT,
                "bidirectional": True,
            },
            "mention_feedforward": {"input_dim": span, **layers},
            "antecedent_feedforward": {"input_dim": 3 * span + FEATURE, **layers},
            "initializer": {"regexes": initialisers},
            "lexical_dropout": 0.5,
            "feature_size": FEATURE,
            "max_span_width": WIDEST_SPAN,
            "spans_per_word": 0.4,
            "max_antecedents": 100,
        }
    )


def instance(sentences: Sentences, clusters: Any = None) -> Instance:
    gold = None if clusters is None else [list(map(tuple, cluster)) for cluster in clusters]
    return make_coref_instance(sentences, INDEXERS, WIDEST_SPAN, gold)


def read_glove(path: str) -> dict[str, list[float]]:
    """The most frequent words come first in the published files."""
    vectors: dict[str, list[float]] = {}
    with Path(path).open(encoding="utf-8") as lines:
        for number, line in zip(range(1, 200_001), lines):  # noqa: B905 - no `strict` is wanted
            word, *values = line.rstrip().split(" ")
            if number == 1:
                dimensions = len(values)
            try:
                vectors[word] = list(map(float, values[-dimensions:]))
                if not 0 < dimensions <= len(values):
                    raise ValueError
            except ValueError:
                sys.exit(f"{path}, line {number}: expected a word and its vector, as in GloVe.")
    return vectors


class Worker:
    def create(self, documents: list[Sentences], glove: str | None, seed: int) -> None:
        torch.manual_seed(seed)
        vocabulary = Vocabulary.from_instances(map(instance, documents))
        vectors = read_glove(glove) if glove else {}
        rows = vocabulary.add_tokens_to_namespace(list(vectors))
        self._build(vocabulary, len(next(iter(vectors.values()))) if glove else 300, not glove)
        if glove:
            table = self.model._text_field_embedder.token_embedder_tokens.weight.data
            table.zero_()[rows] = torch.tensor(list(vectors.values()))

    def begin(self, documents: list[Sentences], seed: int) -> None:
        """Learned embeddings take in the new documents' words."""
        torch.manual_seed(seed)
        if self.shape["trainable"]:
            words = [word for sentences in documents for sentence in sentences for word in sentence]
            self.model.vocab.add_tokens_to_namespace(words)
            self.model._text_field_embedder.token_embedder_tokens.extend_vocab(
                self.model.vocab, "tokens"
            )
        self.adam = torch.optim.Adam(p for p in self.model.parameters() if p.requires_grad)

    def learn(self, sentences: Sentences, clusters: Any) -> float:
        loss = self.model.train()(**self._tensors(instance(sentences, clusters)))["loss"]
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 5.0)
        self.adam.step()
        self.adam.zero_grad()
        return loss.item()

    @torch.no_grad()
    def score(self, sentences: Sentences) -> dict[str, Any]:
        output = self.model.eval()(**self._tensors(instance(sentences)))
        return {
            "spans": output["top_spans"][0].tolist(),
            "antecedents": output["antecedent_indices"][0].tolist(),
            "links": self.model.scores[0].softmax(dim=1)[:, 1:].tolist(),
        }

    def remember(self) -> None:
        self.best = {name: value.clone() for name, value in self.model.state_dict().items()}

    def recall(self) -> None:
        self.model.load_state_dict(self.best)

    def save(self, folder: str) -> None:
        weights = {
            name: value.contiguous().numpy() for name, value in self.model.state_dict().items()
        }
        save_file(weights, Path(folder, "allennlp.safetensors"))
        vocabulary = {
            name: list(self.model.vocab.get_token_to_index_vocabulary(name)) for name in INDEXERS
        }
        Path(folder, "allennlp.json").write_text(
            json.dumps({**self.shape, "vocabulary": vocabulary})
        )

    def load(self, folder: str) -> None:
        saved = json.loads(Path(folder, "allennlp.json").read_text())
        self._build(Vocabulary(tokens_to_add=saved.pop("vocabulary")), **saved)
        weights = load_file(Path(folder, "allennlp.safetensors"))
        self.model.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})

    def _build(self, vocabulary: Vocabulary, dimensions: int, trainable: bool) -> None:
        self.shape = {"dimensions": dimensions, "trainable": trainable}
        settings = configuration(
            dimensions, vocabulary.get_vocab_size("token_characters"), trainable
        )
        self.model = Model.from_params(vocab=vocabulary, params=settings)

    def _tensors(self, document: Instance) -> dict[str, Any]:
        batch = Batch([document])
        batch.index_instances(self.model.vocab)
        return batch.as_tensor_dict()


def main() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Whatever a library prints must not pass for a reply.
    worker = Worker()
    for line in sys.stdin:
        command, arguments = json.loads(line)
        print(json.dumps(getattr(worker, command)(**arguments)), file=replies, flush=True)


if __name__ == "__main__":
    main()
