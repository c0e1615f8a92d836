"""Each person's work, and taking it out of the labels."""

import time
from dataclasses import dataclass
from datetime import datetime

from corefloop_pipelines.leading.figures import TeamFigures
from corefloop_pipelines.leading.model_labels import model_work
from corefloop_pipelines.live.checks import NotPossible, require_known
from corefloop_pipelines.store.answer_index import AnswerIndex
from corefloop_pipelines.store.directives import Directive
from corefloop_pipelines.store.leases import release_all
from corefloop_pipelines.workspace.folder import Workspace


@dataclass(frozen=True)
class Annotator:
    """Work that they undid is not counted. Times are seconds since 1970.

    Attributes:
        role: That of their token, if they have one; or "language model".
        tokens, mentions: In the passages that they have read.
        hours: As measured; estimated for an answer that came without a time.
        changes: What they marked, moved or removed themselves, for each 100 mentions read.
        excluded_since: None if all of their work is excluded, or none of it.
    """

    name: str
    role: str | None
    answers: int
    documents: int
    passages: int
    questions: int
    tokens: int
    mentions: int
    hours: float
    changes: float | None
    last_active: float | None
    excluded: bool
    excluded_since: float | None
    excluded_answers: int


def annotators(workspace: Workspace, answers: AnswerIndex, figures: TeamFigures) -> list[Annotator]:
    """Everyone who has answered or has a token."""
    work, last_active = figures.work(), figures.last_active()
    excluded = workspace.directives.standing("excluded").excluded
    roles = dict.fromkeys(workspace.tokens.annotators(), "annotator")
    roles |= dict.fromkeys(workspace.tokens.leads(), "lead")

    roles |= {one.name: "language model" for one in model_work(answers)}

    def described(name: str) -> Annotator:
        own = work[name]
        return Annotator(
            name=name,
            role=roles.get(name),
            answers=own["answers"],
            documents=own["documents"],
            passages=own["passages"],
            questions=own["questions"],
            tokens=own["tokens"],
            mentions=own["mentions"],
            hours=own["seconds"] / 3600,
            changes=100 * own["changes"] / own["shown"] if own["shown"] else None,
            last_active=last_active.get(name),
            excluded=name in excluded,
            excluded_since=excluded.get(name) or None,
            excluded_answers=own["excluded"],
        )

    return [described(name) for name in sorted({*last_active, *roles}) if name]


def require_annotators(workspace: Workspace, answers: AnswerIndex, names: list[str]) -> None:
    known = {entry.answer.annotator for entry in answers.history() if entry.answer}
    remedy = "Name someone who has answered or has a token."
    require_known(names, sorted(known.union(workspace.tokens.annotators())), "annotator", remedy)


def exclude(
    workspace: Workspace, answers: AnswerIndex, name: str, since: datetime | None, by: str
) -> int:
    """All their work, or that from `since` on; later work too. Gives how many answers that is."""
    require_annotators(workspace, answers, [name])
    if since and not 2000 <= since.year <= datetime.now().year + 1:
        raise NotPossible(f"The year cannot be {since.year}. Check the date. Nothing was changed.")
    start = since.timestamp() if since else 0.0
    workspace.directives.append([Directive("excluded", name, start)], by)
    if start <= time.time():
        release_all(workspace.database, name)
    return answers.excluded()[name]


def include(workspace: Workspace, answers: AnswerIndex, name: str, by: str) -> int:
    """Gives how many answers count again."""
    require_annotators(workspace, answers, [name])
    count = answers.excluded()[name]
    if name in answers.directives().excluded:
        workspace.directives.append([Directive("excluded", name, None)], by)
    return count
