"""The parts of a labelled set: gold documents, and the parent version's guesses under answers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

from corefloop.annotation.answers import AnyAnswer
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.example import Example
from corefloop.annotation.recipes import RECIPES, weighted
from corefloop.annotation.scores import Scores
from corefloop.common.progress import track
from corefloop.corpus.document import Document, without_singletons
from corefloop_pipelines.cluster.scoring import scored
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.runs.labelled_set import constraints_by_document
from corefloop_pipelines.session.draft import Draft
from corefloop_pipelines.workspace.folder import Workspace


class Labelled(NamedTuple):
    examples: list[Example]
    answers: list[AnyAnswer]
    guessed: Sequence[Example] = ()  # For self-training.
    ids: Sequence[int] = ()  # Of people's answers, in the log.


def gold_examples(workspace: Workspace, names: Sequence[str]) -> list[Example]:
    examples = []
    for document in map(workspace.documents.labelled, names):
        gold = document.clusters or ()
        gold = gold if workspace.singletons else without_singletons(gold)
        examples.append(Example(document.labelled(gold, confirmed=gold)))
    return examples


def guessed_again(
    draft: Draft,
    answered: Mapping[str, list[AnyAnswer]],
    pool: Iterable[str],
    initial_model: Path | None = None,
    ids: Sequence[int] = (),
    guesser: Path | None = None,
) -> Labelled:
    """With every guess made by `guesser`, or else the parent version, under the answers.

    Self-training is for an untrained model. It would only make an `initial_model` forget.
    """
    settings, guessed = draft.run.settings, []
    examples = gold_examples(draft.workspace, draft.run.plan.seed)
    answers, sample = list(chain(*answered.values())), set()
    implied = constraints_by_document(answers, ids)
    if settings.self_training.epochs and answered and not initial_model:
        lengths = {entry.id: entry.tokens for entry in draft.workspace.documents.listings()}
        names = list(dict.fromkeys(chain(answered, pool)))
        before = accumulate((lengths[name] for name in names), initial=0)
        sample = {
            n for n, t in zip(names, before, strict=False) if t < settings.self_training.tokens
        }
    for document, scores in scored_by_parent(
        draft, [*answered, *sorted(sample - answered.keys())], "labelling", guesser
    ):
        constraints = implied.get(document.id) or Constraints()
        if document.id in answered:
            examples.append(RECIPES[settings.recipe](document, scores, constraints))
        if document.id in sample:
            guessed.append(replace(weighted(document, scores, constraints), default_weight=1.0))
    return Labelled(examples, answers, guessed, ids)


def scored_by_parent(
    draft: Draft, names: Sequence[str], doing: str, model: Path | None = None
) -> Iterator[tuple[Document, Scores]]:
    """Without their gold, as the parent version scores them."""
    workspace, session = draft.workspace, draft.session
    if model is None:
        assert session.parent_version is not None
        model = Registry(workspace, draft.run.experiment).folder(session.parent_version)
    documents = map(workspace.documents.unlabelled, track(names, f"{session.name}: {doing}"))
    return scored(model, documents, workspace.cache)
