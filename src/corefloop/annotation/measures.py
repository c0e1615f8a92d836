"""What a set of answers was worth."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from corefloop.annotation.answers import AnyAnswer, pair_answers
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.cost import Times
from corefloop.corpus.document import Clusters


def measure_answers(
    answers: Sequence[AnyAnswer], gold: Mapping[str, Clusters], times: Times
) -> dict[str, float]:
    """The paper says "successful" in two senses: `success_rate` and `labels_per_query`."""
    counts: Counter[str] = Counter()
    constraints: dict[str, Constraints] = defaultdict(Constraints)
    entities = {
        (document_id, span): cluster
        for document_id, clusters in gold.items()
        for cluster in clusters
        for span in cluster
    }
    for answer in answers:
        known = constraints[answer.document_id]
        groups = answer.groups
        links = sum(len({known.entities.of(span) for span in group}) - 1 for group in groups)
        if known.add(answer):
            counts["new_links"] += links
        else:
            counts["conflicts"] += 1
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
