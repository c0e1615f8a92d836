"""A language model's labels in decoding: beneath every constraint, and above the network."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import chain

from corefloop.annotation.constraints import Constraints
from corefloop.annotation.entities import Entities, Entity
from corefloop.corpus.document import Span
from corefloop.corpus.passages import Passages


class ModelLabels:
    def __init__(self, constraints: Constraints) -> None:
        self._constraints, self._saves = constraints, constraints.model_saves
        self.passages = Passages(save.passage for save in self._saves)
        self.mentions = set(chain.from_iterable(save.mentions for save in self._saves))

    def settles(self, span: Span) -> bool:
        """Whether the network has no say in what `span` points back to."""
        return span in self.mentions or self.denies(span)

    def denies(self, span: Span) -> bool:
        """Whether the language model read past it, and nobody stronger has it in an entity."""
        is_unlabelled = span in self.passages and span not in self.mentions
        return is_unlabelled and self._constraints.entities.get(span) is None

    def join(self, entities: Entities, fits: Callable[[list[Span]], bool]) -> list[Span]:
        """Add its links to `entities`, which begin as the constraints'. Gives the spans joined.

        Its entity takes in those of people that it mostly shares, if they allow that. So moving
        one mention out of it leaves the other mentions where they were.
        """
        known, own = self._constraints, Entities()
        for group in self._groups(lambda span: not known.rejects(span) and fits([span])):
            own.join(group)
        doubted = set(chain(known.placed, *(save.doubted for save in self._saves)))
        doubted -= {s for save in self._saves for s in chain(*save.anchors)} - known.placed.keys()
        votes: dict[Entity, Counter[Entity]] = defaultdict(Counter)
        joined: dict[Entity, list[Span]] = {}
        for entity in own:
            joined[entity] = [span for span in entity.members if not known.entities.get(span)]
            if joined[entity]:
                entities.join(joined[entity])
            shared = Counter(map(known.entities.get, entity.members))
            for span in entity.members:
                if theirs := known.entities.get(span):
                    is_all = shared[theirs] == len(theirs.members)
                    votes[theirs][entity] += 2 if span not in doubted else is_all
        choices = ((*counts.most_common(1)[0], theirs.first) for theirs, counts in votes.items())
        for entity, weight, first in sorted(choices, key=lambda choice: (-choice[1], choice[2])):
            if weight and entities.can_join(pair := [*joined[entity][:1], first]):
                entities.join(pair)
                joined[entity].append(first)
        for number, save in enumerate(self._saves, 1):  # The network may not join two of a save's.
            for entity in filter(None, {entities.get(span) for span in save.mentions}):
                entity.reviews |= {-number}
        return list(chain.from_iterable(joined.values()))

    def _groups(self, is_possible: Callable[[Span], bool]) -> Iterator[list[Span]]:
        """Each with the best of its anchors that still stands, and that nobody has moved."""
        for save in self._saves:
            for group, anchors in zip(save.groups, save.anchors, strict=True):
                standing = (span for span in anchors if is_possible(span) and not self.denies(span))
                best = sorted(standing, key=self._constraints.placed.__contains__)[:1]
                if spans := list(filter(is_possible, group)):
                    yield spans + best
