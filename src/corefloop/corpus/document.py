"""Spans, clusters and documents."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

from corefloop.common.errors import CorefloopError
from corefloop.corpus.languages import ENGLISH


class Span(NamedTuple):
    """Tokens `start` up to, and not including, `end`. Spans sort in reading order."""

    start: int
    end: int

    @classmethod
    def from_inclusive(cls, pair: Sequence[int]) -> "Span":
        return cls(pair[0], pair[1] + 1)

    @property
    def inclusive(self) -> list[int]:
        """`[first, last]`, as files have it."""
        return [self.start, self.end - 1]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def within(self, other: "Span") -> bool:
        return other.start <= self.start and self.end <= other.end


Cluster = tuple[Span, ...]
Clusters = tuple[Cluster, ...]


def sorted_clusters(clusters: Iterable[Iterable[tuple[int, int]]]) -> Clusters:
    """The canonical form: mentions in reading order, entities by their first mention."""
    entities = (tuple(sorted(Span(*span) for span in cluster)) for cluster in clusters)
    return tuple(sorted(entity for entity in entities if entity))


def without_singletons(clusters: Clusters) -> Clusters:
    return tuple(cluster for cluster in clusters if len(cluster) > 1)


class EntityLabel(NamedTuple):
    """What annotators know an entity by. `sources` says how each of its mentions came to it.

    `party` is the id that a company or a person has in all documents.
    """

    id: str
    name: str
    type: str
    sources: tuple[str, ...]
    party: str = ""


@dataclass(frozen=True)
class Document:
    """A tokenised text and, if it is labelled, its entities.

    Attributes:
        speakers: One name a token, "" where nobody is named; or None.
        clusters: None if the document is unlabelled; empty if nothing in it corefers.
        confirmed: In a partly labelled document, the groups of mentions that answers link. Each
            lies within one of `clusters`, whose other links are a model's predictions.
        text, offsets: The original text and each token's half-open range of code points in it.
        entities: In a document that annotators have worked on, a label for each of `clusters`.
        read: In such a document, the passages that they have read in full.
        split: In an export, what the document was used for: "train" or "dev".
        language: Its code, which chooses how entities are named and pronouns are replaced.
        conllu: If it was read from CoNLL-U, those lines without their entities.
    """

    id: str
    sentences: tuple[tuple[str, ...], ...]
    speakers: tuple[str, ...] | None = None
    clusters: Clusters | None = None
    confirmed: Clusters | None = None
    text: str | None = None
    offsets: tuple[tuple[int, int], ...] | None = None
    entities: tuple[EntityLabel, ...] | None = None
    read: tuple[Span, ...] | None = None
    split: str | None = None
    language: str = ENGLISH
    conllu: str | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not all(self.sentences):
            raise self._error("has an empty sentence. Remove it")
        if self.speakers is not None and len(self.speakers) != len(self):
            raise self._error(
                f"has {len(self.speakers)} speakers for {len(self)} tokens. Give one a token"
            )
        self._check_offsets()
        self._order_entities()
        if not all(0 <= start < end <= len(self) for start, end in self.read or ()):
            raise self._error("has a passage in 'read' that is outside its text. Correct it")
        for name in ("clusters", "confirmed"):
            if (clusters := getattr(self, name)) is not None:
                object.__setattr__(self, name, self._checked(sorted_clusters(clusters)))

    def __len__(self) -> int:
        return len(self.tokens)

    def __bool__(self) -> bool:
        """A document without tokens is still a document."""
        return True

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return tuple(chain.from_iterable(self.sentences))

    @cached_property
    def sentence_spans(self) -> tuple[Span, ...]:
        ends = list(accumulate(map(len, self.sentences)))
        return tuple(map(Span, [0, *ends], ends))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the tokens alone: the same for the same words under any id or labels."""
        return hashlib.sha256(json.dumps(self.tokens).encode()).hexdigest()

    @cached_property
    def text_hash(self) -> str:
        """A hash of the text without white space: the same however that is tokenised."""
        text, offsets = self.surface
        visible = "".join("".join(text[start:end] for start, end in offsets).split())
        return hashlib.sha256(visible.encode(errors="surrogatepass")).hexdigest()

    @cached_property
    def surface(self) -> tuple[str, tuple[tuple[int, int], ...]]:
        """The text and token offsets: the original ones, or else the tokens joined by spaces."""
        if self.text is not None and self.offsets is not None:
            return self.text, self.offsets
        starts = accumulate((len(token) + 1 for token in self.tokens), initial=0)
        offsets = tuple((at, at + len(t)) for at, t in zip(starts, self.tokens, strict=False))
        return " ".join(self.tokens), offsets

    def characters(self, span: Span) -> tuple[int, int]:
        """The half-open range of `span` in the surface text."""
        offsets = self.surface[1]
        return offsets[span.start][0], offsets[span.end - 1][1]

    def words(self, span: Span) -> str:
        start, end = self.characters(span)
        return self.surface[0][start:end]

    def labelled(
        self,
        clusters: Clusters,
        confirmed: Clusters | None = None,
        entities: tuple[EntityLabel, ...] | None = None,
    ) -> "Document":
        return replace(self, clusters=clusters, confirmed=confirmed, entities=entities)

    def unlabelled(self) -> "Document":
        return replace(self, clusters=None, confirmed=None, entities=None, read=None, split=None)

    def in_language(self, language: str) -> "Document":
        return self if language == self.language else replace(self, language=language)

    def _order_entities(self) -> None:
        """As their clusters will be ordered."""
        if self.entities is None:
            return
        clusters = self.clusters or ()
        if [len(label.sources) for label in self.entities] != list(map(len, clusters)):
            raise self._error(
                "has entity labels that do not match its clusters. Give one a cluster, with a "
                "source for each mention, or remove them"
            )
        ordered = []
        for cluster, label in zip(clusters, self.entities, strict=True):
            mentions = sorted(zip(cluster, label.sources, strict=True))
            ordered.append((mentions, label._replace(sources=tuple(by for _, by in mentions))))
        object.__setattr__(self, "entities", tuple(label for m, label in sorted(ordered) if m))

    def _check_offsets(self) -> None:
        if self.text is None and self.offsets is None:
            return
        if self.text is None or self.offsets is None or len(self.offsets) != len(self):
            raise self._error("needs its text and one offset a token, or neither")
        previous_end = 0
        for index, (start, end) in enumerate(self.offsets):
            if not previous_end <= start < end <= len(self.text):
                raise self._error(
                    f"puts token {index} at characters {start} to {end}, outside its text or out "
                    "of order. Correct the offsets"
                )
            previous_end = end

    def _checked(self, clusters: Clusters) -> Clusters:
        seen: set[Span] = set()
        for span in chain.from_iterable(clusters):
            place = f"tokens {span.start} to {span.end - 1}"
            if not 0 <= span.start < span.end <= len(self):
                raise self._error(
                    f"has {len(self)} tokens and a mention at {place}. Correct or remove it"
                )
            if span in seen:
                raise self._error(f"lists the mention at {place} twice. Keep one")
            seen.add(span)
        return clusters

    def _error(self, problem: str) -> CorefloopError:
        return CorefloopError(f"Document {self.id!r} {problem}.")
