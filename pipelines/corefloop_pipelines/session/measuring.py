"""A session's measures: of its model, of its answers, and of the corpus labelled so far."""

from collections.abc import Sequence
from dataclasses import asdict

from corefloop.annotation.measures import measure_answers
from corefloop.corpus.document import Document
from corefloop.evaluation.metrics import evaluate
from corefloop.model.resolver import Resolver
from corefloop.model.training import evaluate_resolver
from corefloop_pipelines import labelled_set
from corefloop_pipelines.experiments import LIVE
from corefloop_pipelines.session.draft import Draft


def model_measures(
    resolver: Resolver, documents: Sequence[Document], split: str
) -> dict[str, float]:
    scores = asdict(evaluate_resolver(resolver, documents))
    measures = {f"{split}_f1": scores.pop("conll_f1")}
    return measures | {
        f"{split}_{metric}_{name}": value
        for metric, score in scores.items()
        for name, value in score.items()
    }


def annotation_measures(draft: Draft) -> dict[str, float]:
    """Of this session's answers; for `live`, where any may be undone, of all in force."""
    run, session = draft.run, draft.session
    answers = labelled_set.read_answers(draft.data)
    examples = labelled_set.read_examples(draft.data)
    seed = set(run.plan.seed)
    asked = [example.document for example in examples if example.document.id not in seed]
    gold = {
        d.id: d.clusters
        for d in (draft.workspace.documents.labelled(d.id) for d in asked)
        if d.clusters is not None
    }
    measures = {
        "documents": len(examples),
        "total_annotator_hours": sum(map(run.settings.times.estimate, answers)) / 3600,
    }
    if gold:
        pairs = [(gold[d.id], d.clusters or ()) for d in asked if d.id in gold]
        measures["labelled_f1"] = evaluate(pairs, singletons=draft.workspace.singletons).conll_f1
    if session.number and not session.afresh:
        if run.experiment != LIVE:
            batch = set(run.plan.batches[session.number - 1])
            answers = [answer for answer in answers if answer.document_id in batch]
        measures |= measure_answers(answers, gold, run.settings.times)
    return measures
