"""The named entities of the team's documents, up to date with the answers and the model."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from corefloop.annotation.answers import Query
from corefloop.annotation.decoding import decode
from corefloop.annotation.house_rules.rule import Rules
from corefloop.annotation.parties import NamedEntity
from corefloop.common.progress import track
from corefloop.corpus.terms.name_keys import key_of, may_have
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.store.document_state import DocumentState
from corefloop_pipelines.store.documents import Erased
from corefloop_pipelines.store.leases import blind_leases, held_by
from corefloop_pipelines.store.name_index import Indexed, NameIndex
from corefloop_pipelines.workspace.folder import Workspace
from corefloop_pipelines.workspace.indexing import indexed, keep, stamp_of

if TYPE_CHECKING:
    from corefloop_pipelines.live.serving import ServedModel

_NOTHING, _UNSEEN = DocumentState(), ("", "")
_QUIET = 30  # Seconds since a document's last answer, before it is indexed without being asked.
_SECONDS_A_ROUND = 0.1


class EntityIndex:
    """For one request. The model is asked only about documents that it has read already.

    Where the `asker` is giving a second opinion, it shows their own answers and nobody else's.
    """

    def __init__(
        self,
        workspace: Workspace,
        states: Mapping[str, DocumentState],
        documents: Iterable[str],
        model: "ServedModel | None" = None,
        asker: str | None = None,
    ) -> None:
        self.workspace, self.documents, self._model = workspace, list(documents), model
        self._blind = dict(_own_states(workspace, states, asker)) if asker else {}
        self._index, self._states = NameIndex(workspace.database), {**states, **self._blind}
        self._reader = f"{model.name} {model.version}" if model else ""
        # The wording makes one entity of a name's or a term's uses without an `always` rule.
        self._rules = [rule for rule in workspace.rules.in_force() if rule.kind != "always"]
        self._stamps = self._index.stamps()
        self._stale = dict.fromkeys(filter(self._is_stale, self.documents))
        self._made: dict[str, list[NamedEntity]] = {}

    @classmethod
    def of(
        cls, pool: PoolDocuments, model: "ServedModel | None" = None, asker: str | None = None
    ) -> "EntityIndex":
        """The pool and all that the team has added, less what is removed."""
        asked = pool.lengths()
        names = (e.id for e in pool.listings() if not e.removed and (e.added or e.id in asked))
        return cls(pool.workspace, pool.answers.states(), names, model, asker)

    def entities(
        self, fits: Callable[[NamedEntity], bool], words: Collection[str] = (), key: str = ""
    ) -> list[tuple[str, NamedEntity]]:
        """Those that fit have all these `words` in the index, and `key` in their text."""
        self._make([name for name in self._stale if not key or self._may_have(name, key)])
        stored, found = self._index.having(words) - self._stale.keys(), {}
        for name in (name for name in self.documents if name in self._made or name in stored):
            every = self._made[name] if name in self._made else self._index.entities(name)
            found[name] = list(filter(fits, every))
        # A rule is applied where it bears on a result, so that a new one leaves the index standing.
        ruled = [name for name, entities in found.items() if self._needs_rules(name, entities)]
        self._make(ruled, self._rules)
        found |= {name: list(filter(fits, self._made.get(name, ()))) for name in ruled}
        return [(name, entity) for name, entities in found.items() for entity in entities]

    def with_id(self, party: str) -> list[tuple[str, NamedEntity]]:
        """Whatever people have joined or parted. Any one of them tells which texts to read."""
        stored = (one for name in self._index.having([party]) for one in self._index.entities(name))
        keys = (key for one in stored if one.party == party for key in (*one.names, *one.keys))
        return self.entities(lambda entity: entity.party == party, [party], next(keys, ""))

    def catch_up(self) -> bool:
        """Index a little more. Tells whether all is done but what people are working on."""
        now = time.monotonic()
        for name in list(self._stale):
            if time.monotonic() > now + _SECONDS_A_ROUND:
                return False
            if name not in self._states or now > self._states[name].made_at + _QUIET:
                self._make([name])
        return True

    def _is_stale(self, name: str) -> bool:
        is_current = self._is_under(name, ()) or self._is_under(name, self._rules)
        return not is_current or self._has_news(name)

    def _is_under(self, name: str, rules: Rules) -> bool:
        return self._stamps.get(name, _UNSEEN)[0] == stamp_of(
            self._states.get(name, _NOTHING), rules
        )

    def _needs_rules(self, name: str, entities: list[NamedEntity]) -> bool:
        wordings = {key_of(words) for rule in self._rules for words in rule.wordings}
        texts = {mention[-1] for entity in entities for mention in entity.mentions if wordings}
        return not (wordings.isdisjoint(map(key_of, texts)) or self._is_under(name, self._rules))

    def _has_news(self, name: str) -> bool:
        is_noted = self._stamps.get(name, _UNSEEN)[1] == self._reader
        return not is_noted and self._model is not None and self._model.has_read(name)

    def _may_have(self, name: str, key: str) -> bool:
        """People and models can make an entity of any words."""
        answers = self._states.get(name, _NOTHING).answers.values()
        typed = (naming.name for answer in answers for naming in getattr(answer, "namings", ()))
        is_read = self._stamps.get(name, _UNSEEN)[1] or self._has_news(name)
        with suppress(Erased):
            text = "\n".join([self.workspace.documents.text(name), *typed])
            return may_have(text, key, anyhow=bool(answers or is_read))
        return False

    def _make(self, names: Collection[str], rules: Rules = ()) -> None:
        rows = list(self._rows(track(names, "Indexing names"), rules)) if names else []
        keep(self.workspace, [row for row in rows if row.document_id not in self._blind])
        for name, stamp, read_by, entities, _ in rows:
            self._made[name], self._stamps[name] = entities, (stamp, read_by)
            self._stale.pop(name, None)

    def _rows(self, names: Iterable[str], rules: Rules) -> Iterator[Indexed]:
        for name in names:
            state = self._states.get(name, _NOTHING)
            with suppress(Erased):
                if self._model and self._has_news(name):
                    document, scores = self._model.read(name)
                    guessed = decode(scores.under((), document))
                    yield indexed(document, state, rules, self._reader, guessed)
                else:
                    document = self.workspace.documents.unlabelled(name)
                    yield indexed(document, state, rules, *self._index.guessed(name))


def _own_states(
    workspace: Workspace, states: Mapping[str, DocumentState], asker: str
) -> Iterator[tuple[str, DocumentState]]:
    """Of the documents in which they owe a second opinion, on a passage or on a pair."""
    for name, passage in blind_leases(workspace.database, asker):
        own = states.get(name, _NOTHING).by(asker)
        if not any(map(passage.overlaps, own.reviewed)):
            yield name, own
    for name, proform in held_by(workspace.database, asker, Query.kind):
        state = states.get(name, _NOTHING)
        if any(pair[0] == proform and asker not in who for pair, who in state.askers.items()):
            yield name, state.by(asker)
