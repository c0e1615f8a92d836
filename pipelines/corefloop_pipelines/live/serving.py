"""The champion, loaded; and replaced, without a pause, when the alias moves."""

import threading
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache, cached

from corefloop.annotation.calibration import Calibration
from corefloop.annotation.certainty import Certainty
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decisions.entity_list import Owners, owners_in, with_later_decisions
from corefloop.annotation.decoding import decode_entities
from corefloop.annotation.entities import Entity
from corefloop.annotation.house_rules.rule import Rules
from corefloop.annotation.language_model import checking
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Clusters, Document, Span, sorted_clusters
from corefloop.model.committee import Committee
from corefloop_pipelines.live.stateless import StatelessModel, in_turn
from corefloop_pipelines.queries.leasing import LONG_DOCUMENT, TOKENS_IN_MEMORY, Guesses
from corefloop_pipelines.runs.initial_models import stand_in
from corefloop_pipelines.runs.records import chosen_run
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.document_state import DocumentState
from corefloop_pipelines.workspace.folder import Workspace

if TYPE_CHECKING:
    from corefloop_pipelines.integrations.mlflow.registry import Registry

_MOST_LAG = 3


@dataclass(frozen=True)
class _Decoded:
    state: DocumentState
    document: Document
    scores: Scores
    calibration: Calibration
    entities: set[Entity]

    @cached_property
    def clusters(self) -> Clusters:
        return sorted_clusters(entity.members for entity in self.entities)

    @cached_property
    def owners(self) -> Owners:
        return owners_in(self.state.decisions, self.entities)

    @cached_property
    def sureness(self) -> dict[Span, float]:
        known = self.state.constraints().clusters(singletons=self.scores.singletons)
        certainty = Certainty(self.document, self.scores, self.clusters, self.calibration, known)
        by_model, ruled = checking.sureness(self.state.decisions), self.scores.ruling.grouped
        return certainty.of_mentions | {s: p for s, p in by_model.items() if s not in ruled}


@dataclass
class _Reading:
    document: Document
    ruled: tuple[Rules, Scores]  # The scores, and the house rules that they are under.


class ServedModel(StatelessModel):
    """`tags` are the registry's. A model that is not registered yet has none."""

    def __init__(
        self, workspace: Workspace, folder: Path, name: str, version: int, tags: Mapping[str, str]
    ) -> None:
        self.loaded_at = time.time()
        self.measured_on = tags.get("measured_on")
        self.dev_f1 = float(tags["dev_f1"]) if tags else None
        self._documents, self._cache = workspace.documents, workspace.cache
        self._for_pool = Committee(folder, workspace.cache)
        super().__init__(folder, name, version)
        self._book, self._readings = workspace.rules, _memory(lambda read: read.document)
        self._reading = cached(self._readings, condition=threading.Condition())(self._read)
        self._decoded: LRUCache[str, _Decoded] = _memory(lambda known: known.document)
        self._unaided: LRUCache[str, _Decoded] = _memory(lambda known: known.document)
        self._overlaid: tuple[object, Owners] = (None, {})
        self._lock = threading.Lock()

    def rules(self) -> Rules:
        """The workspace's as they are now, whichever process changed them."""
        return self._book.in_force()

    def read(self, document_id: str) -> tuple[Document, Scores]:
        """A stored document, without any gold, and its scores.

        They stay the same object until a house rule changes something in the document.
        """
        reading, rules = self._reading(document_id), self.rules()
        before, scores = reading.ruled
        if before != rules:
            scores = scores.under(rules, reading.document)
            reading.ruled = rules, scores
        return reading.document, scores

    def clusters(
        self, document_id: str, state: DocumentState, *, may_lag: bool = False
    ) -> Clusters:
        """A stored document's, under the answers in `state`.

        Decoding a long document is too slow to wait for between questions. With `may_lag`, its
        clusters from a few answers ago will do; selection applies the latest answers itself.
        """
        allowed = _MOST_LAG if may_lag and len(self.read(document_id)[0]) > LONG_DOCUMENT else 0
        return self._decode(document_id, state, lambda old: state.follows(old, allowed)).clusters

    def entities(self, document_id: str, state: DocumentState, *, may_lag: bool = False) -> Guesses:
        """The same with ids, and with the mentions marked alone.

        With `may_lag`, a long document's guesses may be from before the latest answers, which
        then only take the place of those that they decide.
        """
        may_lag = may_lag and len(self.read(document_id)[0]) > LONG_DOCUMENT
        known = self._decode(document_id, state, state.extends if may_lag else state.__eq__)
        if known.state == state:
            return Guesses(known.owners, known.sureness, known.scores.ruling.grouped)
        key = (known.scores, list(state.answers), list(known.state.answers))
        if (latest := self._overlaid)[0] != key:
            latest = self._overlaid = (
                key,
                with_later_decisions(state.decisions, known.owners, known.state.decisions),
            )
        return Guesses(latest[1], known.sureness, known.scores.ruling.grouped)

    def has_read(self, document_id: str) -> bool:
        """Whether `read` has it in memory, and so would not keep anyone waiting."""
        return (document_id,) in self._readings

    def unaided(self, document_id: str) -> Guesses:
        """The guesses under no answers at all."""
        document, scores = self.read(document_id)
        with self._lock:
            known = self._unaided.get(document_id)
        if known is None or known.scores is not scores:
            entities = decode_entities(scores, Constraints())
            known = _Decoded(DocumentState(), document, scores, self.calibration, entities)
            with self._lock:
                self._unaided[document_id] = known
        return Guesses(known.owners, known.sureness, known.scores.ruling.grouped)

    def _decode(
        self, document_id: str, state: DocumentState, will_do: Callable[[DocumentState], bool]
    ) -> _Decoded:
        document, scores = self.read(document_id)
        with self._lock:
            known = self._decoded.get(document_id)
        if known is None or known.scores is not scores or not will_do(known.state):
            entities = decode_entities(scores, state.constraints())
            known = _Decoded(state, document, scores, self.calibration, entities)
            with self._lock:
                self._decoded[document_id] = known
                if not state.answers:
                    self._unaided[document_id] = known
        return known

    def _read(self, document_id: str) -> _Reading:
        document = self._documents.unlabelled(document_id)
        with in_turn(document):
            scores = self._for_pool.score(document)
        if self._documents.is_erased(document_id):  # Meanwhile, and so before these were cached.
            for vectors in self._cache.glob(f"*/{document.fingerprint}.*"):
                vectors.unlink(missing_ok=True)
        return _Reading(document, ((), scores))


def _memory(document: Callable[[Any], Document]) -> LRUCache:
    """It is bounded by its documents' tokens. One that exceeds the bound is kept alone."""
    return LRUCache(
        TOKENS_IN_MEMORY, getsizeof=lambda kept: min(len(document(kept)) + 1, TOKENS_IN_MEMORY)
    )


class Champion:
    """`model` is None until a first one has been loaded."""

    def __init__(self, workspace: Workspace, experiment: str | None) -> None:
        self.model: ServedModel | None = None
        self._workspace, self._experiment = workspace, experiment
        self._registries: dict[str, Registry] = {}

    def refresh(self, documents_in_use: Iterable[str] = ()) -> None:
        """Take up a new champion, once it has read the documents that people are working on."""
        if folder := stand_in(self._workspace, self._experiment):
            self.model = self.model or ServedModel(self._workspace, folder, LIVE, 0, {})
            return
        # Late, since BentoML's supervisor imports the service too, and has no use for MLflow.
        from corefloop_pipelines.integrations.mlflow.registry import Registry

        name = chosen_run(self._workspace, self._experiment).experiment
        if name not in self._registries:
            self._registries[name] = Registry(self._workspace, name)
        registry = self._registries[name]
        version = registry.require_champion()
        if self.model and (self.model.name, self.model.version) == (name, version):
            return
        folder, tags = registry.folder(version), registry.version(version).tags
        successor = ServedModel(self._workspace, folder, name, version, tags)
        for document_id in documents_in_use:
            successor.read(document_id)
        self.model = successor


def served_folder(workspace: Workspace, experiment: str | None) -> Path:
    """Where the model is that the service would load."""
    from corefloop_pipelines.integrations.mlflow.registry import Registry

    if folder := stand_in(workspace, experiment):
        return folder
    registry = Registry(workspace, chosen_run(workspace, experiment).experiment)
    return registry.folder(registry.require_champion())
