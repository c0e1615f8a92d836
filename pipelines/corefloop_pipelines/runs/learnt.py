"""What a version has learnt of people's work, what it left out, and what it should not know."""

from corefloop.annotation.answers import holds_out
from corefloop.common.words import counted
from corefloop_pipelines.runs.labelled_set import LabelledSet
from corefloop_pipelines.runs.records import HASH_DIGITS, Learnt, Run, Session
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.store.answers import by_document
from corefloop_pipelines.workspace.folder import Workspace


def learnt_from(workspace: Workspace, labelled: LabelledSet, index: AnswerIndex) -> Learnt:
    hashes = {e.id: e.text_hash for e in workspace.documents.listings(with_removed=True)}
    texts = {hashes[e.document.id][:HASH_DIGITS] for e in (*labelled.examples, *labelled.guessed)}
    times = {entry.id: entry.time for entry in index.history()}
    given = ((answer.annotator, times[number]) for number, answer in labelled.answers.items())
    return Learnt(texts=sorted(texts), latest=dict(sorted(given)))


def left_out(index: AnswerIndex) -> list[str]:
    """In words."""
    states, removed = index.states(with_removed=True), index.directives().removed
    excluded = index.excluded()
    said = [f"Left out {counted(n, 'excluded answer')} of {name}." for name, n in excluded.items()]
    if lost := sum(len(states[name].answers) for name in removed if name in states):
        said.append(f"Left out {counted(lost, 'answer')} on removed documents.")
    if held_out := sum(state.held_out for name, state in states.items() if name not in removed):
        said.append(f"Left out {counted(held_out, 'held-out document')}.")
    return said


def learnt_in(workspace: Workspace, run: Run, session: Session) -> Learnt:
    """A session of an older release kept no record. It may have used any answer given by then."""
    if session.learnt or not run.is_open_ended or not session.number:
        return session.learnt or Learnt()
    log = workspace.answers.entries_after(LIVE, 0)
    given = [
        (entry.answer, entry.time) for entry in log if entry.answer and entry.time < session.ended
    ]
    grouped = by_document(answer for answer, _ in given)
    names = {name for name, answers in grouped.items() if not holds_out(answers[:1])}
    listings = workspace.documents.listings(with_removed=True)
    return Learnt(
        texts=[entry.text_hash[:HASH_DIGITS] for entry in listings if entry.id in names],
        latest={answer.annotator: when for answer, when in given},
    )


def seen_among(workspace: Workspace, learnt: Learnt, names: list[str]) -> list[str]:
    texts, wanted = set(learnt.texts), set(names)
    listings = workspace.documents.listings(with_removed=True)
    return [e.id for e in listings if e.id in wanted and e.text_hash[:HASH_DIGITS] in texts]


def set_aside_since(workspace: Workspace, learnt: Learnt) -> str:
    """In words; empty if the lead has not excluded, removed or taken back any of it."""
    lead = workspace.directives.standing()
    if people := [name for name, when in learnt.latest.items() if lead.excludes(name, when)]:
        return f"the excluded work of {', '.join(people)}"
    if gone := set(learnt.rules) - {rule.sentence for rule in workspace.rules.in_force()}:
        return f"a house rule that has been taken back ({min(gone)[:-1]})"
    removed = seen_among(workspace, learnt, list(lead.removed))
    if erased := [name for name in removed if name in lead.erased]:
        return f"the erased document {erased[0]!r}"
    return f"the removed document {removed[0]!r}" if removed else ""
