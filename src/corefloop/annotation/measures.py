"""What a set of answers was worth."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from corefloop.annotation.answers import Answer
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.cost import Times
from corefloop.corpus.document import Clusters


def measure_answers(
    answers: Sequence[Answer], gold: Mapping[str, Clusters], times: Times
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
        apart = len({known.entities.of(span) for span in (answer.subject, *answer.labels)})
        if known.add(answer):
            counts["new_links"] += apart - 1
        else:
            counts["conflicts"] += 1
        entity = entities.get((answer.document_id, answer.subject), ())
        counts["correct_labels"] += sum(span in entity for span in answer.labels)
    labels = sum(len(answer.labels) for answer in answers)
    return {
        "queries": len(answers),
        "labels": labels,
        "labels_per_query": labels / max(len(answers), 1),
        "success_rate": sum(bool(answer.labels) for answer in answers) / max(len(answers), 1),
        "new_links": counts["new_links"],
        **({"correct_labels": counts["correct_labels"]} if gold else {}),
        "conflicts": counts["conflicts"],
        "spans_edited": sum(answer.edited is not None for answer in answers),
        "annotator_hours": sum(map(times.estimate, answers)) / 3600,
    }
