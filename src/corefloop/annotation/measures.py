"""What a set of answers was worth."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from corefloop.annotation.answers import AnyAnswer, pair_answers
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.cost import Times
from corefloop.annotation.decisions import decisions_by_document
from corefloop.corpus.document import Clusters


def measure_answers(
    answers: Sequence[AnyAnswer],
    gold: Mapping[str, Clusters],
    times: Times,
    ids: Sequence[int] = (),
) -> dict[str, float]:
    """The paper says "successful" in two senses: `success_rate` and `labels_per_query`.

    People's answers come with their `ids` in the log.
    """
    counts = _peoples_links(dict(zip(ids, answers, strict=True))) if ids else _links(answers)
    entities = {
        (document_id, span): cluster
        for document_id, clusters in gold.items()
        for cluster in clusters
        for span in cluster
    }
    for answer in answers:
        groups = answer.groups
        labels = set(answer.labels)
        for group in groups:
            entity = entities.get((answer.document_id, group[0]), ())
            counts["correct_labels"] += len(labels.intersection(group, entity))
    labelled = [len(answer.labels) for answer in answers]
    return {
        "queries": len(answers),
        "labels": sum(labelled),
        "labels_per_query": sum(labelled) / max(len(answers), 1),
        "success_rate": sum(map(bool, labelled)) / max(len(answers), 1),
        "new_links": counts["new_links"],
        **({"correct_labels": counts["correct_labels"]} if gold else {}),
        "conflicts": counts["conflicts"],
        "spans_edited": sum(answer.edited is not None for answer in pair_answers(answers)),
        "annotator_hours": sum(map(times.estimate, answers)) / 3600,
    }


def _links(answers: Sequence[AnyAnswer]) -> Counter[str]:
    counts: Counter[str] = Counter()
    constraints: dict[str, Constraints] = defaultdict(Constraints)
    for answer in answers:
        known = constraints[answer.document_id]
        links = sum(len({known.entities.of(span) for span in group}) - 1 for group in answer.groups)
        if known.add(answer):
            counts["new_links"] += links
        else:
            counts["conflicts"] += 1
    return counts


def _peoples_links(answers: Mapping[int, AnyAnswer]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for known in decisions_by_document(answers).values():
        counts["new_links"] += sum(max(0, len(e.members) - 1) for e in known.entities.values())
        counts["conflicts"] += len({dispute.answer for dispute in known.disputes()})
    return counts
