"""Clusters as Label Studio's regions and relations."""

import time
from itertools import pairwise
from statistics import fmean

from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decisions.entity_list import by_entity
from corefloop.annotation.decoding import decode
from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Clusters, Document, Span
from corefloop_pipelines.live.checks import NotPossible
from corefloop_pipelines.live.matching import ANSWERABLE, find, laid_over
from corefloop_pipelines.live.serving import ServedModel
from corefloop_services.app.state import ServiceState
from corefloop_services.label_studio.labelling import Labelling
from corefloop_services.label_studio.messages import Marked, Prediction, Region, Relation, Task
from corefloop_services.label_studio.submissions import text_of
from corefloop_services.label_studio.versions import region_id
from corefloop_services.schemas.refusal import Refusal

_SECONDS = 80  # Label Studio waits 100, and then takes none of the predictions.
_USUAL_CHARACTERS_A_SECOND = 10_000


def version(model: ServedModel) -> str:
    return f"{model.name}-{model.version}"


def predictions(
    service: ServiceState, names: Labelling, tasks: list[Task]
) -> tuple[dict[int, Prediction], dict[str, list[Task]]]:
    """By the task's position, for as many as there is time for; and the other tasks, by cause."""
    model, start, read = service.model, time.monotonic(), 0
    found: dict[int, Prediction] = {}
    left: dict[str, list[Task]] = {}
    sizes = [len(str(task.data.get(names.key))) for task in tasks]
    for position in sorted(range(len(tasks)), key=sizes.__getitem__):
        task, spent = tasks[position], time.monotonic() - start
        speed = (read + _USUAL_CHARACTERS_A_SECOND) / (spent + 1)
        try:
            if found and spent + sizes[position] / speed > _SECONDS:
                raise NotPossible("Label Studio would not have waited. Retrieve them again.")
            sent = text_of(task, names, service.workspace.language)
            found[position] = _prediction(service, model, names, sent)
            read += sizes[position]
        except (Refusal, NotPossible) as cause:
            left.setdefault(str(cause), []).append(task)
    return found, left


def _prediction(
    service: ServiceState, model: ServedModel, names: Labelling, sent: Document
) -> Prediction:
    """Each mention points back to the one before it in its entity."""
    entry, based_on = find(service.workspace, sent), 0
    if entry and entry.role in ANSWERABLE:
        (stored, scores), state = model.read(entry.id), service.answers.state(entry.id)
        document, constraints = laid_over(stored, sent), state.constraints()
        clusters = tuple(by_entity(model.entities(entry.id, state).owners).values())
        based_on = state.version
    else:
        document, scores, constraints = sent, model.score(sent), Constraints()
        clusters = decode(scores)
    mentions = sorted(span for cluster in clusters for span in cluster)
    relations = [
        Relation(from_id=region_id(later, based_on), to_id=region_id(earlier, based_on))
        for cluster in clusters
        for earlier, later in pairwise(cluster)
    ]
    return Prediction(
        model_version=version(model),
        result=[*(_region(document, span, names, based_on) for span in mentions), *relations],
        score=_confidence(scores, constraints, clusters),
    )


def _region(document: Document, span: Span, names: Labelling, based_on: int) -> Region:
    start, end = document.characters(span)
    value = Marked(start=start, end=end, text=document.words(span), labels=[names.label])
    return Region(
        id=region_id(span, based_on), from_name=names.from_name, to_name=names.to_name, value=value
    )


def _confidence(scores: Scores, constraints: Constraints, clusters: Clusters) -> float | None:
    """The mean probability that a mention points back into its entity; 1 where answers say so."""
    chances = []
    for cluster in clusters:
        rows = {scores.index[span] for span in cluster if span in scores.index}
        for span in cluster[1:]:
            if constraints.is_settled(span):
                chances.append(1.0)
            elif (row := scores.index.get(span)) is not None:
                links = zip(scores.antecedents[row].tolist(), scores.links[row], strict=True)
                chances.append(sum(float(chance) for other, chance in links if other in rows))
    return round(min(1, fmean(chances)), 4) if chances else None
