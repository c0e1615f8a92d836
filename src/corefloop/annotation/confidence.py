"""How far a model's scores back a clustering, span by span."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corefloop.annotation.scores import Scores
from corefloop.corpus.document import Clusters


@dataclass(frozen=True, eq=False)
class Confidence:
    """Probabilities, one a scored span.

    Attributes:
        link: That it points back into its own cluster.
        label: That it is what the clustering says: linked, an entity's first, or no mention.
            Where a house rule speaks, that is certain.
    """

    link: NDArray[np.float32]
    label: NDArray[np.float32]


def confidence(scores: Scores, clusters: Clusters) -> Confidence:
    numbers = {span: number for number, cluster in enumerate(clusters) for span in cluster}
    entity = np.array([numbers.get(span, -1) for span in scores.spans], np.int64)
    is_mention = entity >= 0
    agrees = (entity[scores.antecedents] == entity[:, None]) & is_mention[:, None]
    link = (scores.links * agrees).sum(axis=1)
    status = np.where(is_mention, scores.mentions, 1 - scores.mentions)
    label = np.maximum(link, np.minimum(scores.no_antecedent, status))
    label[[scores.index[span] for span in scores.ruling.spans if span in scores.index]] = 1
    return Confidence(link, label)
