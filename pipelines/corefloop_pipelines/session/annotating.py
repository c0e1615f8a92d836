"""Get a session's answers, and make the labelled set from them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain
from typing import NamedTuple

from corefloop.annotation.answers import AnyAnswer, Verdict, holds_out, pair_answers
from corefloop.annotation.assumptions import assumed_hours
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decoding import decode
from corefloop.annotation.recipes import RECIPES, weighted
from corefloop.corpus.document import Document, without_singletons
from corefloop.example import Example
from corefloop.progress import track
from corefloop.scores import Scores
from corefloop_pipelines import labelled_set, versioning
from corefloop_pipelines.experiments import LIVE
from corefloop_pipelines.plan import live_pool
from corefloop_pipelines.registry import Registry
from corefloop_pipelines.scoring import scored
from corefloop_pipelines.session.asking import Asking
from corefloop_pipelines.session.draft import Draft
from corefloop_pipelines.store.answers import by_document
from corefloop_pipelines.workspace import Workspace


class Labelled(NamedTuple):
    examples: list[Example]
    answers: list[AnyAnswer]
    guessed: Sequence[Example] = ()  # For self-training.


def label(draft: Draft) -> Labelled:
    """All that the session trains on, and all the answers behind it."""
    if draft.session.parent_version is None:
        return Labelled(gold_examples(draft.workspace, draft.run.plan.seed), [])
    return _live(draft) if draft.run.experiment == LIVE else _simulated(draft)


def gold_examples(workspace: Workspace, names: Sequence[str]) -> list[Example]:
    examples = []
    for document in map(workspace.documents.labelled, names):
        gold = document.clusters or ()
        gold = gold if workspace.singletons else without_singletons(gold)
        examples.append(Example(document.labelled(gold, confirmed=gold)))
    return examples


def _live(draft: Draft) -> Labelled:
    workspace, plan = draft.workspace, draft.run.plan
    logged = by_document(workspace.answers.in_force(LIVE).values())
    taken = {*plan.seed, *plan.dev}
    answered = {n: logged[n] for n in sorted(logged) if n not in taken and _teaches(logged[n])}
    pool = live_pool(workspace.documents.listings(), draft.run.settings.schedule)
    return _guessed_again(draft, answered, (name for name in pool if name not in taken))


def _guessed_again(
    draft: Draft, answered: Mapping[str, list[AnyAnswer]], pool: Iterable[str]
) -> Labelled:
    """With every guess made by the parent version, under the answers."""
    settings, guessed = draft.run.settings, []
    examples = gold_examples(draft.workspace, draft.run.plan.seed)
    sample = set()
    if settings.self_training.epochs and answered:
        lengths = {entry.id: entry.tokens for entry in draft.workspace.documents.listings()}
        names = list(dict.fromkeys(chain(answered, pool)))
        before = accumulate((lengths[name] for name in names), initial=0)
        sample = {
            n for n, t in zip(names, before, strict=False) if t < settings.self_training.tokens
        }
    for document, scores in _read(
        draft, [*answered, *sorted(sample - answered.keys())], "labelling"
    ):
        constraints = Constraints(answered.get(document.id, ()))
        if document.id in answered:
            examples.append(RECIPES[settings.recipe](document, scores, constraints))
        if document.id in sample:
            guessed.append(replace(weighted(document, scores, constraints), default_weight=1.0))
    return Labelled(examples, list(chain(*answered.values())), guessed)


def _simulated(draft: Draft) -> Labelled:
    """A document's guesses are those of the model that last asked about it, until self-training."""
    workspace, run, session = draft.workspace, draft.run, draft.session
    previous = run.sessions[-1]
    versioning.restore(
        workspace, run.folder / "data", previous.data_commit, previous.data_hash, draft.data
    )
    examples = {e.document.id: e for e in labelled_set.read_examples(draft.data)}
    answers = labelled_set.read_answers(draft.data)
    if session.afresh and run.settings.self_training.epochs:
        return _guessed_again(draft, by_document(answers), chain(*run.plan.batches))._replace(
            answers=answers
        )
    if session.afresh:
        return Labelled(list(examples.values()), answers)
    asking = Asking(workspace, run, session.number, by_document(answers), partial(_read, draft))
    known = by_document(answers)
    hours: Counter[str] = Counter()
    for document, scores, given in asking.sittings():
        answers += given
        known.setdefault(document.id, []).extend(given)
        constraints = Constraints(known[document.id])
        examples[document.id] = RECIPES[run.settings.recipe](document, scores, constraints)
        hours.update(assumed_hours(document, given, decode(scores), run.settings.times))
    session.measures = dict(hours)
    return Labelled(list(examples.values()), answers)


def _read(draft: Draft, names: Sequence[str], doing: str) -> Iterator[tuple[Document, Scores]]:
    """Without their gold, as the parent version scores them."""
    workspace, session = draft.workspace, draft.session
    assert session.parent_version is not None
    model = Registry(workspace, draft.run.experiment).folder(session.parent_version)
    documents = map(workspace.documents.unlabelled, track(names, f"{session.name}: {doing}"))
    return scored(model, documents, workspace.cache)


def _teaches(answers: list[AnyAnswer]) -> bool:
    skips = [answer for answer in pair_answers(answers) if answer.verdict is Verdict.SKIP]
    return len(skips) < len(answers) and not holds_out(answers)
