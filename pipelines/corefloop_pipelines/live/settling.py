"""Settling the disputes that an answer began."""

from collections.abc import Sequence

from corefloop.annotation.answers import Answer, AnyAnswer, Save
from corefloop.annotation.answers.save import Settlement
from corefloop.annotation.decisions import merged
from corefloop.annotation.decisions.state import Dispute
from corefloop.annotation.disputes import overruled_by
from corefloop_pipelines.settings.experiment import LIVE
from corefloop_pipelines.store.answers import AnswerLog
from corefloop_pipelines.store.document_state import DocumentState


def settle(
    log: AnswerLog, state: DocumentState, disputes: Sequence[Dispute], keeps_later: bool, by: str
) -> int | None:
    """A losing answer that says nothing else is retracted. Any other loses these mentions alone.

    That takes a save, whose id is given.
    """
    later = disputes[0].answer
    losers = _bare_opponents(state, later) if keeps_later else [later]
    if losers and all(_is_bare(state.answers[number]) for number in losers):
        log.retract(LIVE, losers, by or None, overruled=True)
        return None
    settlements = tuple(dict.fromkeys(Settlement(later, d.span, keeps_later) for d in disputes))
    name = state.answers[later].document_id
    save = Save(name, state.version, settlements=settlements, annotator=by, seconds=0)
    return log.append(LIVE, [save])[0]


def _bare_opponents(state: DocumentState, later: int) -> list[int]:
    """The pair answers without which `later` would hold, if there are such."""
    if not _is_bare(state.answers[later]):
        return []
    pairs = {n: answer for n, answer in state.answers.items() if isinstance(answer, Answer)}
    losers = overruled_by(pairs, later)
    rest = merged({n: answer for n, answer in state.answers.items() if n not in losers})
    return [] if any(dispute.answer == later for dispute in rest.disputes()) else losers


def _is_bare(answer: AnyAnswer) -> bool:
    return isinstance(answer, Answer) and not answer.mentions and not answer.edited
