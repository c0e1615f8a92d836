"""How many actions on the annotation page bring one labelling to another.

An action is a key press, a click or a drag. This follows the annotator of `benchmarks/labour.py`,
which plays the page's own code and prints the two counts side by side.
"""

from collections import Counter
from collections.abc import Sequence

from corefloop.corpus.document import Cluster, Clusters, Span
from corefloop.evaluation.corrections import matched


def page_actions(tokens: Sequence[str], guessed: Clusters, right: Clusters) -> int:
    owner = {span: number for number, entity in enumerate(right) for span in entity}
    homes = {entity: guess for guess, entity in matched(guessed, owner, {}).items()}
    place = {span: number for number, cluster in enumerate(guessed) for span in cluster}
    actions = 0
    for number, entity in enumerate(right):
        if number not in homes:
            homes[number] = len(guessed) + number
            first = next((span for span in entity if span not in place), entity[0])
            actions += 2 if first in place else 1  # A click and `N`, or selecting the words.
            place[first] = homes[number]
        for other, shared in Counter(place[span] for span in entity if span in place).items():
            if shared > 1 and other not in homes.values():
                place |= {span: homes[number] for span, at in place.items() if at == other}
                actions += 1  # A merge.
        actions += _completing(tokens, entity, homes[number], place, homes[number] < len(guessed))
    # Selected words take the place of a guess that is another cut of the same phrase.
    added = owner.keys() - {span for cluster in guessed for span in cluster}
    starts, ends = {span.start for span in added}, {span.end for span in added}
    wrong = [s for s in place if s not in owner and s.start not in starts and s.end not in ends]
    kept = set(homes.values())
    whole_entities = {place[span] for span in wrong} - kept
    return actions + len(whole_entities) + sum(place[span] in kept for span in wrong)


def _completing(
    tokens: Sequence[str], entity: Cluster, home: int, place: dict[Span, int], was_guessed: bool
) -> int:
    """One action for each mention that is elsewhere or missing.

    One more chooses the entity, unless a move has chosen it or the page can tell it by the words.
    """

    def wording(span: Span) -> str:
        return " ".join(tokens[span.start : span.end]).lower()

    known = {wording(span) for span in entity if place.get(span) == home}
    stray = [span for span in entity if place.get(span) != home]
    is_chosen = any(span in place or wording(span) in known for span in stray)
    has_to_choose = bool(stray) and not is_chosen and was_guessed
    place |= dict.fromkeys(stray, home)
    return len(stray) + has_to_choose
