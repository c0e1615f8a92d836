"""The parts of a labelled set: gold documents, and the parent version's guesses under answers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain

from corefloop.annotation.answers import AnyAnswer
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decisions import decisions_by_document
from corefloop.annotation.decisions.constraining import constraints_of
from corefloop.annotation.example import Example
from corefloop.annotation.house_rules.rule import read_rules
from corefloop.annotation.house_rules.ruling import ruling_on
from corefloop.annotation.recipes import RECIPES, weighted
from corefloop.annotation.scheme import marks_singletons
from corefloop.annotation.scores import Scores
from corefloop.common.progress import track
from corefloop.corpus.document import Document, without_singletons
from corefloop.corpus.excerpts import Excerpt
from corefloop_pipelines.cluster.scoring import scored
from corefloop_pipelines.integrations.mlflow.registry import Registry
from corefloop_pipelines.live.serving import served_folder
from corefloop_pipelines.runs.labelled_set import LabelledSet
from corefloop_pipelines.session.draft import Draft
from corefloop_pipelines.workspace.folder import Workspace


def gold_examples(workspace: Workspace, names: Sequence[str]) -> list[Example]:
    """Entities of one mention stay if the workspace's scheme has them, or the team's own labels."""
    documents = list(map(workspace.documents.labelled, names))
    added = {entry.id for entry in workspace.documents.listings() if entry.added}
    if not (
        workspace.singletons or marks_singletons(Example(d) for d in documents if d.id in added)
    ):
        documents = [d.labelled(without_singletons(d.clusters or ())) for d in documents]
    return [Example(d.labelled(d.clusters or (), confirmed=d.clusters or ())) for d in documents]


def guessed_again(draft: Draft, answers: dict[int, AnyAnswer], pool: Iterable[str]) -> LabelledSet:
    """The seed, and each answered document as the parent version labels it under the answers.

    Self-training is for an untrained model. It would only make an initial model forget.
    """
    settings, guessed, sample = draft.run.settings, [], set()
    examples = gold_examples(draft.workspace, draft.run.plan.seed)
    decided = decisions_by_document(answers, drop_disputed=draft.is_simulated)
    answered = {name: constraints_of(known) for name, known in decided.items()}
    if settings.self_training.epochs and answered and not draft.initial_model:
        lengths = {entry.id: entry.tokens for entry in draft.workspace.documents.listings()}
        names = list(dict.fromkeys(chain(answered, pool)))
        before = accumulate((lengths[name] for name in names), initial=0)
        sample = {
            n for n, t in zip(names, before, strict=False) if t < settings.self_training.tokens
        }

    def to_score(document: Document) -> Document:
        """Of what people have answered, only the part that will be trained on."""
        if document.id in sample or not trains_on_excerpts(draft):
            return document
        answers_alone = weighted(document, Scores.empty(), answered[document.id])
        return answers_alone.around_answers(settings.passage.context or 0).document.unlabelled()

    rules = read_rules(draft.data)
    withdrawn = () if draft.is_simulated else draft.workspace.rules.having("taken back")
    names = [*answered, *sorted(sample - answered.keys())]
    for document, scores in scored_by_parent(draft, names, "labelling", to_score):
        if isinstance(document, Excerpt):
            scores = replace(scores, spans=tuple(map(document.outward, scores.spans)))
            document = document.whole.unlabelled()
        constraints = answered.get(document.id) or Constraints()
        scores = scores.under(rules, document)
        if document.id in answered:
            example = RECIPES[settings.recipe](document, scores, constraints)
            # The parent may have learnt a rule that is no more, and must not pass it on.
            stale = ruling_on(document, withdrawn).spans - scores.ruling.spans
            ignored = {span: 0.0 for span in stale if not constraints.is_personal(span)}
            examples.append(replace(example, weights={**example.weights, **ignored}))
        if document.id in sample:
            guessed.append(replace(weighted(document, scores, constraints), default_weight=1.0))
    records = {name: constraints.to_record() for name, constraints in answered.items()}
    return LabelledSet(examples, answers, records, guessed)


def trains_on_excerpts(draft: Draft) -> bool:
    """If so, its labelled set has no guesses beyond them. A simulation's is also its corpus."""
    settings = draft.run.settings
    is_cut = settings.passage.context is not None and RECIPES[settings.recipe] is weighted
    return is_cut and bool(draft.session.answers_seen)


def scored_by_parent(
    draft: Draft,
    names: Sequence[str],
    doing: str,
    part: Callable[[Document], Document] = lambda whole: whole,
) -> Iterator[tuple[Document, Scores]]:
    """Without their gold, as the parent version scores them; for `full`, the model in use."""
    workspace, session = draft.workspace, draft.session
    if session.parent_version is None:
        model = served_folder(workspace, None)
    else:
        model = Registry(workspace, draft.run.experiment).folder(session.parent_version)
    documents = map(workspace.documents.unlabelled, track(names, f"{session.name}: {doing}"))
    return scored(model, map(part, documents), workspace.cache)
