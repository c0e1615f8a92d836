"""Making house rules, seeing first what they touch, and taking them back."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from corefloop.annotation.answers import Save
from corefloop.annotation.decisions.entity_list import by_entity
from corefloop.annotation.house_rules.lapsing import went_along
from corefloop.annotation.house_rules.rule import Rule
from corefloop.annotation.house_rules.ruling import ruling_on, touched
from corefloop.common.progress import track
from corefloop.model.suggesting import Suggestion, suggested_rules
from corefloop_pipelines.live.checks import NotAllowed, NotPossible, Unknown
from corefloop_pipelines.live.serving import ServedModel
from corefloop_pipelines.queries.pool_documents import PoolDocuments
from corefloop_pipelines.store.directives import Directive
from corefloop_pipelines.store.house_rules import OPEN, LoggedRule, State
from corefloop_pipelines.workspace.carrying_over import AUTHOR as IMPORTED
from corefloop_pipelines.workspace.folder import Workspace

_SAMPLE, _CONTEXT = 8, 70  # Uses, and characters on each side.
_RECENT_DOCUMENTS, _RECENT_TOKENS = 5, 150_000  # Suggestions come from whichever is more.


@dataclass(frozen=True)
class UseInContext:
    document_id: str
    before: str
    text: str
    after: str


@dataclass(frozen=True)
class Preview:
    sentence: str
    uses: int
    documents: int
    sample: list[UseInContext]


class Removal(NamedTuple):
    """`passages` are to be read again, as their readers had only gone along with the rule."""

    rule: LoggedRule
    passages: int


def preview(pool: PoolDocuments, rule: Rule) -> Preview:
    """Over the pool's texts. The sample is from as many documents as can be, and never changes."""
    rng, count, documents, drawn = Random(0), 0, 0, []
    for name, text in pool.workspace.documents.texts(pool.lengths()):
        uses = touched(text, rule)
        count, documents = count + len(uses), documents + bool(uses)
        for turn, (start, end, *_) in enumerate(rng.sample(uses, min(len(uses), _SAMPLE))):
            before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
            drawn.append((turn + rng.random(), UseInContext(name, before, text[start:end], after)))
    sample = [use for _, use in sorted(drawn, key=lambda lot: lot[0])[:_SAMPLE]]
    return Preview(rule.sentence, count, documents, sample)


def add(workspace: Workspace, rule: Rule, state: State, author: str) -> tuple[LoggedRule, bool]:
    """The rule as logged, and whether that changed anything. Making a proposed one accepts it."""
    with workspace.rules.changing(author) as (logged, put):
        open_rules = [one for one in logged.values() if one.state in OPEN]
        twin = next((one for one in open_rules if one.rule.repeats(rule)), None)
        if twin and (twin.state == "in force" or twin.state == state):
            return twin, False
        for other in open_rules if state in OPEN else ():
            if other.state == "in force" and other.rule.contradicts(rule):
                raise NotPossible(
                    f"That contradicts house rule {other.id}: {other.rule.sentence} "
                    "Take that one back first."
                )
        number = twin.id if twin else len(logged) + 1
        put(number, twin.rule if twin else rule, state)
    return workspace.rules.logged()[number], True


def accept(workspace: Workspace, number: int, author: str) -> LoggedRule:
    return add(workspace, _open_rule(workspace, number).rule, "in force", author)[0]


def remove(
    pool: PoolDocuments, number: int, author: str, *, may_lead: bool = True, keep: bool = False
) -> Removal:
    """Take a rule back, or decline a proposal. With `keep`, no accepted label lapses."""
    workspace = pool.workspace
    found = _open_rule(workspace, number)
    is_proposal = found.state == "proposed"
    if not (may_lead or (is_proposal and found.author == author)):
        raise NotAllowed("Only a lead can take back a house rule, or another person's proposal.")
    lapses = [] if is_proposal or keep else list(_lapses(pool, found))
    with workspace.rules.changing(author) as (logged, put):
        if logged[number] != found:
            raise NotPossible(f"Somebody has just changed house rule {number}. Look at it again.")
        put(number, found.rule, "declined" if is_proposal else "taken back", lapses)
    return Removal(workspace.rules.logged()[number], len(lapses))


def suggestions(
    pool: PoolDocuments, model: ServedModel, seconds: float = math.inf
) -> list[Suggestion]:
    """From the documents last worked on, but for any that the model cannot read in `seconds`."""
    states, lengths = pool.answers.states(), pool.lengths()
    names, tokens = list[str](), 0
    for name in sorted(states.keys() & lengths, key=lambda name: -states[name].version):
        if states[name].decisions.marks or states[name].decisions.readings:
            if len(names) >= _RECENT_DOCUMENTS and tokens > _RECENT_TOKENS:
                break
            names.append(name)
            tokens += lengths[name]
    deadline, book = time.monotonic() + seconds, pool.workspace.rules
    answered = (
        (
            model.read(name)[0],
            states[name].constraints(),
            tuple(by_entity(model.unaided(name).owners).values()),
        )
        for name in (track(names, "Reading") if seconds == math.inf else names)
        if model.has_read(name) or time.monotonic() < deadline
    )
    found = suggested_rules(answered, book.having(*OPEN))
    unwanted = book.having("declined", "taken back")
    return [one for one in found if not any(map(one.rule.repeats, unwanted))]


def _open_rule(workspace: Workspace, number: int) -> LoggedRule:
    if not (found := workspace.rules.logged().get(number)):
        raise Unknown(f"There is no house rule {number}. `corefloop rules list` shows their ids.")
    if found.state not in OPEN:
        raise NotPossible(f"House rule {number} has been {found.state} by {found.changed_by}.")
    return found


def _lapses(pool: PoolDocuments, logged: LoggedRule) -> Iterator[Directive]:
    """One for each save that was made under the rule, and that went along with it."""
    earlier = pool.answers.directives().lapsed
    for name, state in pool.answers.states(with_removed=True).items():
        saves = {
            str(entry.id): entry.answer
            for entry in state.entries
            if entry.id in state.given and entry.time >= logged.changed_at
            if isinstance(entry.answer, Save) and entry.answer.annotator != IMPORTED
        }
        if saves:
            ruling = ruling_on(pool.workspace.documents.unlabelled(name), [logged.rule])
            for number, save in saves.items():
                if spans := [span.inclusive for span in went_along(save, ruling)]:
                    yield Directive("lapsed", number, earlier.get(number, []) + spans)
