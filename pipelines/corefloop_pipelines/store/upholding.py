"""Keeping the lead's settlements in force when one of the two sides is excluded."""

from collections.abc import Iterator, Sequence
from itertools import islice

from corefloop.annotation.answers import AnyAnswer, Save
from corefloop.annotation.decisions import merged
from corefloop.annotation.decisions.rulings import restated
from corefloop.annotation.decisions.state import Decisions, opposed
from corefloop.corpus.document import Span
from corefloop_pipelines.store.answers import Entry
from corefloop_pipelines.store.directives import Directives


def upheld(entries: Sequence[Entry], lead: Directives) -> dict[int, Save]:
    """For one document: by its id, what takes the place of each settlement that needs it."""
    excluded = {e.id for e in entries if e.answer and lead.excludes(e.answer.annotator, e.time)}
    found: dict[int, Save] = {}
    disputed: set[Span] = set()
    for entry, before, after in _settlements(entries, lead, excluded) if excluded else ():
        disputed.update(before.claims)
        left = {(one.answer, one.span) for one in after.disputes()}
        ended = [one for one in before.disputes() if (one.answer, one.span) not in left]
        ended = [one for one in ended if not excluded.isdisjoint((one.answer, *opposed([one])))]
        by = entry.answer.annotator if entry.answer else entry.retracted_by or ""
        if ended and not lead.excludes(by, entry.time):
            own = entry.answer.settlements if isinstance(entry.answer, Save) else ()
            blank = Save(entry.document_id, entry.id, settlements=own, annotator=by, seconds=0)
            found[entry.id] = restated(blank, ended, before, after, excluded, disputed)
    return found


def _settlements(
    entries: Sequence[Entry], lead: Directives, excluded: set[int]
) -> Iterator[tuple[Entry, Decisions, Decisions]]:
    """Each with the decisions just before and after it, under the exclusions of that time."""
    answers: dict[int, AnyAnswer] = {}
    last: tuple[list[int], Decisions | None] = ([], None)

    def decisions(when: float) -> Decisions:
        nonlocal last
        seen = {
            number: answer
            for number, answer in answers.items()
            if number not in excluded or when < lead.excluded_at[answer.annotator]
        }
        done, known = last if list(seen)[: len(last[0])] == last[0] else ([], None)
        known = merged(dict(islice(seen.items(), len(done), None)), known)
        last = (list(seen), known)
        return known

    for entry in entries:
        before = decisions(entry.time) if entry.settles else None
        if entry.answer:
            answers[entry.id] = entry.answer
        answers.pop(entry.retracts, None)
        if before:
            yield entry, before, decisions(entry.time)
