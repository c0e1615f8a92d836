"""What a model found in a text: entities, how sure it is of them, and resolved text."""

from dataclasses import dataclass, field
from functools import cached_property

from corefloop.annotation.calibration import Calibration
from corefloop.annotation.certainty import Certainty
from corefloop.annotation.constraints import Constraints
from corefloop.annotation.decoding import decode
from corefloop.annotation.scores import Scores
from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document, Span
from corefloop.corpus.resolving.defined_terms import DefinedTerms
from corefloop.corpus.resolving.edits import MIN_CONFIDENCE, Edit, apart, edited
from corefloop.corpus.resolving.naming import Naming
from corefloop.corpus.resolving.rewriting import possible_edits
from corefloop.corpus.resolving.spelling import Spelling

_DIGITS = 4


@dataclass(frozen=True)
class Mention:
    """Half-open: `start` and `end` count the text's characters, and the next two its tokens.

    `confidence` is the chance that it is a mention of its entity.
    """

    start: int
    end: int
    text: str
    token_start: int
    token_end: int
    confidence: float = field(default=1.0, compare=False)


@dataclass(frozen=True)
class Entity:
    """`name` is None if it has only pronouns. `terms` are those that the text defines for it."""

    name: str | None
    terms: list[str]
    mentions: list[Mention]


@dataclass(frozen=True)
class Replacement:
    """`text` takes the place of the original's characters from `start` to `end`.

    Attributes:
        confidence: The chance that the name put in is right.
        name: The mention that gave the words.
        resolved_start, resolved_end: Where `text` stands in the resolved text.
    """

    start: int
    end: int
    text: str
    confidence: float
    name: Mention
    resolved_start: int
    resolved_end: int


@dataclass(frozen=True, repr=False)
class Result:
    """A labelled document, with its mentions as ranges of its text."""

    document: Document
    certainty: Certainty = field(compare=False)

    @classmethod
    def decoded(
        cls,
        document: Document,
        scores: Scores,
        calibration: Calibration,
        known: Constraints | None = None,
    ) -> "Result":
        clusters = decode(scores, known)
        confirmed = known.clusters(singletons=scores.singletons) if known else ()
        labelled = document.labelled(clusters)
        return cls(labelled, Certainty(labelled, scores, clusters, calibration, confirmed))

    @property
    def text(self) -> str:
        return self.document.surface[0]

    @cached_property
    def clusters(self) -> list[list[Mention]]:
        """Each entity's mentions in reading order, and the entities by their first mention."""
        return [list(map(self._mention, entity)) for entity in self.document.clusters or ()]

    @cached_property
    def entities(self) -> list[Entity]:
        """In the order of `clusters`."""
        spelling, entities = Spelling(self.document), []
        for naming, mentions in zip(self._namings, self.clusters, strict=True):
            terms = self._terms.of(naming.names)
            meaning = self._terms.meaning(terms, naming.names) if terms else None
            named = meaning.names if meaning and len(meaning.names) == 1 else ()
            best = next(iter((*named, *(name.words for name in naming.names[:1]))), None)
            name = best and spelling.introduced(self.document.words(best), best)
            words = [" ".join(self.document.words(term.words).split()) for term in terms]
            entities.append(Entity(name, words, mentions))
        return entities

    @cached_property
    def resolved_text(self) -> str:
        """The text, with a name in place of each pronoun where that is very likely right."""
        return self.resolve()

    @cached_property
    def replacements(self) -> list[Replacement]:
        """What `resolved_text` changed, in reading order."""
        return self.find_replacements()

    def resolve(
        self,
        *,
        min_confidence: float = MIN_CONFIDENCE,
        terms: bool = False,
        every_mention: bool = False,
    ) -> str:
        """As `resolved_text`.

        Args:
            min_confidence: A less certain replacement is not made. With 0, all are.
            terms: A defined term is followed by the name that it stands for.
            every_mention: Descriptions and short names are replaced too.
        """
        return edited(self.text, self._edits(min_confidence, terms, every_mention))

    def find_replacements(
        self,
        *,
        min_confidence: float = MIN_CONFIDENCE,
        terms: bool = False,
        every_mention: bool = False,
    ) -> list[Replacement]:
        """What `resolve` changes with the same arguments."""
        found, shift = [], 0
        for start, end, text, chance, _, name in self._edits(min_confidence, terms, every_mention):
            place = start + shift, start + shift + len(text)
            found.append(Replacement(start, end, text, chance, self._mention(name), *place))
            shift = place[1] - end
        return found

    def __repr__(self) -> str:
        return f"<Result {self.document.id!r}: {len(self.clusters)} entities>"

    def _edits(self, min_confidence: float, terms: bool, every_mention: bool) -> list[Edit]:
        check_confidence(min_confidence)
        if (key := (terms, every_mention)) not in self._possible:
            edits = possible_edits(
                self.document,
                self._namings,
                self.certainty.of_name,
                every_mention=every_mention,
                terms=self._terms if terms else None,
            )
            self._possible[key] = [
                e._replace(confidence=round(e.confidence, _DIGITS)) for e in edits
            ]
        return list(
            apart(edit for edit in self._possible[key] if edit.confidence >= min_confidence)
        )

    def _mention(self, span: Span) -> Mention:
        confidence = round(self.certainty.of_mentions[span], _DIGITS)
        start, end = self.document.characters(span)
        return Mention(start, end, self.text[start:end], span.start, span.end, confidence)

    @cached_property
    def _possible(self) -> dict[tuple[bool, bool], list[Edit]]:
        return {}

    @cached_property
    def _namings(self) -> list[Naming]:
        return [Naming(self.document, entity) for entity in self.document.clusters or ()]

    @cached_property
    def _terms(self) -> DefinedTerms:
        return DefinedTerms(self.document)


def check_confidence(min_confidence: float) -> None:
    if not 0 <= min_confidence <= 1:
        raise CorefloopError(f"min_confidence is {min_confidence}. Give a number from 0 to 1.")
