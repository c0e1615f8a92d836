"""What simulated answers would take on the annotation page: actions, and words to read.

The seconds are assumptions. Nobody was timed.
"""

from collections.abc import Sequence

from corefloop.annotation.answers import Answer, AnyAnswer, Scope
from corefloop.annotation.assumptions import WORDS_A_MINUTE, words_read
from corefloop.corpus.document import Clusters, Document
from corefloop.evaluation.actions import page_actions

SECONDS_AN_ACTION = 3
LEAD_IN = 100  # Tokens that a reader needs before a passage, to know who is who in it.
PAGE_WORK = ("page_actions", "words_read", "hours_page")


def page_work(
    document: Document, answers: Sequence[AnyAnswer], shown: Clusters
) -> dict[str, float]:
    """For answers given in one sitting, where the page had `shown` those clusters.

    A pair question is priced as reading the whole document, once for all that are asked in a row.
    """
    words = words_read(document, answers, LEAD_IN)
    actions = sum(_actions(document, answer, shown) for answer in answers)
    seconds = SECONDS_AN_ACTION * actions + 60 * words / WORDS_A_MINUTE
    return dict(zip(PAGE_WORK, (actions, words, seconds / 3600), strict=True))


def _actions(document: Document, answer: AnyAnswer, shown: Clusters) -> int:
    """A passage takes its corrections and a key to save it.

    A pair takes a verdict and, with a follow-up, each mention that was not suggested and `Enter`.
    """
    if not isinstance(answer, Answer):
        return 1 + page_actions(document.tokens, answer.query.part_of(shown), answer.groups)
    suggested = next((cluster for cluster in shown if answer.proform in cluster), ())
    marked = set(answer.mentions).difference(suggested)
    return 1 + (answer.edited is not None) + len(marked) + (answer.scope is not Scope.NONE)
