"""Get a session's answers, and make the labelled set from them."""

from collections.abc import Sequence
from itertools import islice
from random import Random

from corefloop.annotation.answers import AnyAnswer, Verdict, holds_out, pair_answers
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.recipes import RECIPES
from corefloop.annotation.simulation import SimulatedAnnotator
from corefloop.corpus.document import without_singletons
from corefloop.example import Example
from corefloop.progress import track
from corefloop.scores import Scores
from corefloop.selection.queries import interview
from corefloop.selection.selectors import SELECTORS
from corefloop_pipelines import labelled_set, versioning
from corefloop_pipelines.experiments import LIVE
from corefloop_pipelines.registry import Registry
from corefloop_pipelines.session.draft import Draft
from corefloop_pipelines.store.answers import by_document
from corefloop_pipelines.workspace import Workspace


def label(draft: Draft) -> tuple[list[Example], list[AnyAnswer]]:
    """All that the session trains on, and all the answers behind it."""
    workspace, run, session = draft.workspace, draft.run, draft.session
    if session.parent_version is None:
        return gold_examples(workspace, run.plan.seed), []
    logged = by_document(workspace.answers.in_force(run.stream).values())
    answers: list[AnyAnswer] = []
    if run.experiment == LIVE:  # Every guess is made again, by the champion of the day.
        examples = gold_examples(workspace, run.plan.seed)
        answered = {name for name, given in logged.items() if _teaches(given)}
        batch = sorted(answered - {*run.plan.seed, *run.plan.dev})
    else:
        previous = run.sessions[-1]
        versioning.restore(
            workspace, run.folder / "data", previous.data_commit, previous.data_hash, draft.data
        )
        examples = labelled_set.read_examples(draft.data)
        answers = labelled_set.read_answers(draft.data)
        batch = [] if session.afresh else run.plan.batches[session.number - 1]

    resolver = Registry(workspace, run.experiment).load(session.parent_version)
    for name in track(batch, f"{session.name}: labelling"):
        document = workspace.documents.unlabelled(name)
        scores = resolver.score(document)
        given = logged.get(name) or _simulate(draft, name, scores)
        examples.append(RECIPES[run.settings.recipe](document, scores, Constraints(given)))
        answers += given
    return examples, answers


def gold_examples(workspace: Workspace, names: Sequence[str]) -> list[Example]:
    examples = []
    for document in map(workspace.documents.labelled, names):
        gold = document.clusters or ()
        gold = gold if workspace.singletons else without_singletons(gold)
        examples.append(Example(document.labelled(gold, confirmed=gold)))
    return examples


def _teaches(answers: list[AnyAnswer]) -> bool:
    skips = [answer for answer in pair_answers(answers) if answer.verdict is Verdict.SKIP]
    return len(skips) < len(answers) and not holds_out(answers)


def _simulate(draft: Draft, name: str, scores: Scores) -> list[AnyAnswer]:
    settings = draft.run.settings
    annotator = SimulatedAnnotator(
        draft.workspace.documents.labelled(name).clusters or (),
        settings.protocol,
        singletons=draft.workspace.singletons,
        candidates=scores.spans,
        rng=Random(f"annotator {draft.run.seed} {name}"),
    )
    rng = Random(f"selector {draft.run.seed} {name}")
    answers = interview(name, scores, annotator.answer, SELECTORS[settings.selector], rng)
    return list(islice(answers, settings.schedule.queries_per_document))
