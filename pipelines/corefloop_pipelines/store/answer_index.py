"""People's answers in force, in memory, kept up to date with the log and the lead's directives."""

import threading
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import chain

from corefloop.annotation.answers import AnyAnswer
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.answers import AnswerLog, Entry
from corefloop_pipelines.store.directives import Directives
from corefloop_pipelines.store.document_state import DocumentState


class AnswerIndex:
    """An excluded annotator's answers are not in force, and nor are those on a removed document."""

    def __init__(self, log: AnswerLog) -> None:
        self._log = log
        self._lock = threading.Lock()
        self._read_up_to = 0
        self._states: dict[str, DocumentState] = {}
        self._history: list[Entry] = []
        self._directives = Directives()
        self.last_document: dict[str, str] = {}  # By annotator.

    def states(self, *, with_removed: bool = False) -> dict[str, DocumentState]:
        """By document, as the log stands now."""
        with self._lock:
            self._follow_directives()
            self._follow_answers()
            states = dict(self._states)
            for name in () if with_removed else self._directives.removed:
                states.pop(name, None)
            return states

    def directives(self) -> Directives:
        with self._lock:
            self._follow_directives()
            return self._directives

    def history(self) -> list[Entry]:
        """Every entry of the log, oldest first."""
        self.states()
        return list(self._history)

    def state(self, document_id: str) -> DocumentState:
        return self.states(with_removed=True).get(document_id, DocumentState())

    def in_force(self) -> dict[int, AnyAnswer]:
        return dict(sorted(chain(*(state.answers.items() for state in self.states().values()))))

    def excluded(self) -> Counter[str]:
        """How many of each annotator's answers are out of force for that reason alone."""
        history, lead = self.history(), self.directives()
        retracted = {entry.retracts for entry in history}
        return Counter(
            entry.answer.annotator
            for entry in history
            if entry.answer and entry.id not in retracted
            if lead.excludes(entry.answer.annotator, entry.time)
        )

    def count(self) -> int:
        return sum(len(state.answers) for state in self.states().values())

    def _follow_answers(self) -> None:
        new = defaultdict(list)
        for entry in self._log.entries_after(LIVE, self._read_up_to):
            if entry.document_id not in self._directives.erased:
                new[entry.document_id].append(entry)
            self._history.append(entry)
            if entry.answer:
                self.last_document[entry.answer.annotator] = entry.document_id
            self._read_up_to = entry.id
        for name, entries in new.items():
            before = self._states.get(name, DocumentState())
            self._states[name] = before.after(entries, self._directives, name)

    def _follow_directives(self) -> None:
        if not (new := self._log.directives.after(self._directives.version)):
            return
        self._directives = lead = self._directives.after(new)
        people = {directive.subject for directive in new if directive.topic == "excluded"}
        lapsed = {int(directive.subject) for directive in new if directive.topic == "lapsed"}
        theirs = (
            e
            for e in self._history
            if e.answer and (e.answer.annotator in people or e.id in lapsed)
        )
        for name in {entry.document_id for entry in theirs} if people or lapsed else ():
            self._states[name] = DocumentState().after(self._states[name].entries, lead, name)
        for name in (directive.subject for directive in new if directive.topic == "held_out"):
            self._states[name] = self._states.get(name, DocumentState()).after((), lead, name)
        for name in (directive.subject for directive in new if directive.topic == "erased"):
            self._states.pop(name, None)
            self._history = [
                replace(entry, answer=None) if entry.document_id == name else entry
                for entry in self._history
            ]
