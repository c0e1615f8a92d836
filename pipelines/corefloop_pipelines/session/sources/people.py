"""People's answers, as the service has logged them."""

from pathlib import Path

from corefloop.annotation.answers import AnyAnswer, holds_out
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Document
from corefloop.model.resolver import load_resolver
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.live.corpus import live_corpus
from corefloop_pipelines.live.serving import served_folder
from corefloop_pipelines.runs.initial_models import live_initial_model
from corefloop_pipelines.runs.plan import live_plan, live_pool
from corefloop_pipelines.runs.records import Run, Session, read_runs
from corefloop_pipelines.session.annotating import Labelled, guessed_again
from corefloop_pipelines.session.draft import Draft
from corefloop_pipelines.settings.experiment import LIVE, Experiment
from corefloop_pipelines.store.answers import by_document
from corefloop_pipelines.workspace.folder import Workspace


def choose_run(
    workspace: Workspace, experiment: str, settings: Experiment, seed: int | None, same_model: bool
) -> Run:
    """There is one run, which follows the workspace as it changes."""
    runs = read_runs(workspace, experiment)
    return Run(
        experiment=experiment,
        seed=runs[-1].seed if runs else seed or 0,
        settings=settings,
        plan=live_plan(workspace, settings.schedule, initial_model(workspace, settings)),
        sessions=runs[-1].sessions if runs else [],
    )


def next_session(workspace: Workspace, run: Run) -> Session | None:
    if not run.sessions:
        return run.next_session(None, "[]")
    answers, last = list(workspace.answers.in_force(LIVE)), run.sessions[-1]
    if last.inputs == run.inputs_hash(last.number, str(answers)):
        return None
    champion = Registry(workspace, LIVE).require_champion()
    return run.next_session(champion, str(answers), answers_seen=len(answers))


def initial_model(workspace: Workspace, settings: Experiment) -> Path | None:
    return live_initial_model(workspace, settings)


def label(draft: Draft) -> Labelled:
    workspace, plan = draft.workspace, draft.run.plan
    in_force = workspace.answers.in_force(LIVE)
    logged = by_document(in_force.values())
    taken = {*plan.seed, *plan.dev}
    answered = {n: logged[n] for n in sorted(logged) if n not in taken and _teaches(logged[n])}
    pool = live_pool(workspace.documents.listings(), draft.run.settings.schedule)
    others = (name for name in pool if name not in taken and not holds_out(logged.get(name, ())))
    ids = [number for number, answer in in_force.items() if answer.document_id in answered]
    ids.sort(key=lambda number: in_force[number].document_id)  # As `answered` has them.
    return guessed_again(draft, answered, others, initial_model(workspace, draft.run.settings), ids)


def record(draft: Draft) -> None:
    """Each answer was logged when it was given."""


def labelled_corpus(workspace: Workspace, experiment: str) -> list[Document]:
    """The team's own seed, and all that people have answered, whether or not `live` has trained."""
    resolver = load_resolver(served_folder(workspace, None), workspace.cache, quantised=False)

    def read(name: str) -> tuple[Document, Scores]:
        document = workspace.documents.unlabelled(name)
        return document, resolver.score(document)

    return live_corpus(workspace, read)


def _teaches(answers: list[AnyAnswer]) -> bool:
    return not all(answer.is_skip for answer in answers) and not holds_out(answers)
