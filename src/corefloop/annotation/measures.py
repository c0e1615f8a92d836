"""What a set of answers was worth."""

from collections.abc import Mapping

from corefloop.annotation.answers import AnyAnswer, pair_answers
from corefloop.annotation.cost import Times
from corefloop.annotation.decisions import decisions_by_document
from corefloop.corpus.document import Clusters


def measure_answers(
    by_id: Mapping[int, AnyAnswer],
    gold: Mapping[str, Clusters],
    times: Times,
    *,
    drop_disputed: bool = False,
) -> dict[str, float]:
    """The paper says "successful" in two senses: `success_rate` and `labels_per_query`."""
    answers, new_links, conflicts, correct = by_id.values(), 0, 0, 0
    for known in decisions_by_document(by_id, drop_disputed=drop_disputed).values():
        new_links += sum(max(0, len(entity.members) - 1) for entity in known.entities.values())
        conflicts += len({*known.dropped, *(dispute.answer for dispute in known.disputes())})
    entities = {
        (document_id, span): cluster
        for document_id, clusters in gold.items()
        for cluster in clusters
        for span in cluster
    }
    for answer in answers:
        labels = set(answer.labels)
        for group in answer.groups:
            entity = entities.get((answer.document_id, group[0]), ())
            correct += len(labels.intersection(group, entity))
    labelled = [len(answer.labels) for answer in answers]
    return {
        "queries": len(answers),
        "labels": sum(labelled),
        "labels_per_query": sum(labelled) / max(len(answers), 1),
        "success_rate": sum(map(bool, labelled)) / max(len(answers), 1),
        "new_links": new_links,
        **({"correct_labels": correct} if gold else {}),
        "conflicts": conflicts,
        "spans_edited": sum(answer.edited is not None for answer in pair_answers(answers)),
        "annotator_hours": sum(map(times.estimate, answers)) / 3600,
    }
