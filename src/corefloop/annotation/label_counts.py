"""How many labels people's actions have given. The paper's measure is labels for each query."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass

from corefloop.annotation.answers import AnyAnswer, ModelSave, Save
from corefloop.annotation.answers.save import Source
from corefloop.annotation.house_rules.rule import Rules
from corefloop.annotation.house_rules.ruling import ruling_on, touched
from corefloop.corpus.document import Document

PAPERS_LABELS_PER_QUERY = 1.41  # Its best protocol's.


@dataclass(frozen=True)
class LabelRates:
    """
    Attributes:
        actions: Key presses, clicks and drags, in the saves whose front-end counted them.
        action_labels: The mentions that those saves marked or accepted, each once.
        rule_labels: The uses that house rules decide in the same documents. To accept one of
            these adds nothing to `action_labels`.
        labels_per_query: Over all of people's answers, counted or not.
    """

    actions: int
    action_labels: int
    rule_labels: int
    labels_per_action: float | None
    labels_per_query: float | None
    papers_labels_per_query: float = PAPERS_LABELS_PER_QUERY

    @classmethod
    def of(cls, counts: Counter[str]) -> "LabelRates":
        actions, labels, queries = counts["actions"], counts["action_labels"], counts["queries"]
        return cls(
            actions,
            labels,
            counts["rule_labels"],
            labels / actions if actions else None,
            counts["labels"] / queries if queries else None,
        )

    def measures(self) -> dict[str, float]:
        """What a session logs. It has its own `labels_per_query`."""
        names = ["rule_labels"] if self.rule_labels or self.actions else []
        names += ["actions", "action_labels", "labels_per_action"] if self.actions else []
        return {name: getattr(self, name) for name in names}


def label_counts(
    answers: Collection[AnyAnswer], rules: Rules, read: Callable[[], Document]
) -> Counter[str]:
    """Of one document's answers. It is `read` only if there are rules."""
    given = [answer for answer in answers if not isinstance(answer, ModelSave)]
    saves = [answer for answer in given if isinstance(answer, Save) and answer.actions]
    document = read() if rules and given else None
    ruled = ruling_on(document, rules).grouped if document else frozenset()
    uses = (use for rule in rules if document for use in touched(document.surface[0], rule))
    own = {
        span
        for save in saves
        for span, entity, source in save.placements
        if entity is not None and source is not Source.GUESSED
        if source is not Source.ACCEPTED or span not in ruled
    }
    return Counter(
        queries=len(given),
        labels=sum(len(answer.labels) for answer in given),
        actions=sum(save.actions or 0 for save in saves),
        action_labels=len(own),
        rule_labels=len({use.start for use in uses}),
    )
