"""Settling the disputes that an answer began."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

from corefloop.annotation.answers import Answer, AnyAnswer, Save
from corefloop.annotation.answers.save import Settlement
from corefloop.annotation.decisions import merged
from corefloop.annotation.decisions.state import Dispute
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
    is_one = all(dispute.answer == later for dispute in disputes)
    if is_one and losers and all(_is_bare(state.answers[number]) for number in losers):
        log.retract(LIVE, losers, by or None, overruled=True)
        return None
    settlements = tuple(dict.fromkeys(Settlement(d.answer, d.span, keeps_later) for d in disputes))
    name = state.answers[later].document_id
    save = Save(name, state.version, settlements=settlements, annotator=by, seconds=0)
    return log.append(LIVE, [save])[0]


def overruled_by(answers: Mapping[int, AnyAnswer], winner: int) -> list[int]:
    """The earlier answers to retract so that `winner` holds: the latest of each opposing set."""
    earlier, losers = [number for number in answers if number < winner], []

    def is_ruled_out(count: int) -> bool:
        return merged({n: answers[n] for n in (*earlier[:count], winner)}).is_disputed(winner)

    # The shortest run of answers that rules it out ends in one that is needed for that.
    while is_ruled_out(len(earlier)) and not is_ruled_out(0):
        losers.append(earlier.pop(bisect_left(range(len(earlier)), True, key=is_ruled_out) - 1))
    return losers


def _bare_opponents(state: DocumentState, later: int) -> list[int]:
    """The pair answers without which `later` would hold, if there are such."""
    if not _is_bare(state.answers[later]):
        return []
    pairs = {n: answer for n, answer in state.answers.items() if isinstance(answer, Answer)}
    losers = overruled_by(pairs, later)
    rest = merged({n: answer for n, answer in state.answers.items() if n not in losers})
    return [] if rest.is_disputed(later) else losers


def _is_bare(answer: AnyAnswer) -> bool:
    return isinstance(answer, Answer) and not answer.mentions and not answer.edited
