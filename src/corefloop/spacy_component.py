"""`nlp.add_pipe("corefloop")`. spaCy imports this for every pipeline, so it imports little."""

from collections import UserDict
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup, Token

if TYPE_CHECKING:
    from corefloop.api import Entity, Model
    from corefloop.corpus.document import Document

_PREFIX = "coref_clusters_"  # As spaCy's own component names its span groups.
_HELD = "corefloop_components"  # In a pipeline's meta, which is saved and loaded with it.
_EXTENSIONS = (
    (Doc, "resolved_text"),
    (Doc, "coref_replacements"),
    (Span, "coref_confidence"),
    (Token, "speaker"),
)


@Language.factory(
    "corefloop",
    default_config={
        "model": None,
        "experiment": None,
        "device": None,
        "min_confidence": None,
        "terms": False,
        "every_mention": False,
    },
    assigns=["doc.spans", "doc._.resolved_text", "doc._.coref_replacements"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    experiment: str | None,
    device: str | None,
    min_confidence: float | None,
    terms: bool,
    every_mention: bool,
) -> "CorefloopComponent":
    from corefloop.api.results import check_confidence

    options: dict[str, Any] = {"terms": terms, "every_mention": every_mention}
    if min_confidence is not None:
        check_confidence(min_confidence)
        options["min_confidence"] = min_confidence
    component = CorefloopComponent(model, experiment, device, options)
    # A saved pipeline brings its model only after this call, and the path may be gone by then.
    if name not in (held := nlp.meta.setdefault(_HELD, [])):
        component.loaded  # noqa: B018
        held.append(name)
    return component


class CorefloopComponent:
    def __init__(
        self, path: str | None, experiment: str | None, device: str | None, options: dict[str, Any]
    ) -> None:
        self._path, self._experiment, self._device = path, experiment, device
        self._options = options
        _add_extensions()

    @cached_property
    def loaded(self) -> "Model":
        """Not called `model`, which spaCy reads as soon as a component is added."""
        from corefloop.api import load

        return load(self._path, experiment=self._experiment, device=self._device)

    def __call__(self, doc: Doc) -> Doc:
        _add_extensions()  # An unpickled component may be in a process that has none.
        result = self.loaded.predict(self._document(doc))
        for earlier in [key for key in doc.spans if key.startswith(_PREFIX)]:
            del doc.spans[earlier]
        held: Any = doc.spans
        groups = held.data = held.data if isinstance(held.data, _Groups) else _Groups(held.data)
        for number, entity in enumerate(result.entities, start=1):
            groups.follow(doc, f"{_PREFIX}{number}", entity)
        doc._.resolved_text = result.resolve(**self._options)
        doc._.coref_replacements = list(map(asdict, result.find_replacements(**self._options)))
        return doc

    def to_disk(self, path: str | Path, **_: Any) -> None:
        """A model of one's own is copied. The starters come with the package."""
        from corefloop.annotation.house_rules.rule import write_rules
        from corefloop.common.files import drafted_folder
        from corefloop.model.committee import copy_first_member

        is_a_starter = self.loaded.folder.is_relative_to(Path(__file__).resolve().parent)
        if self.loaded.folder != Path(path).resolve():
            with drafted_folder(Path(path)) as draft:
                if not is_a_starter:
                    copy_first_member(self.loaded.folder, draft)
                    write_rules(self.loaded.rules, draft)

    def from_disk(self, path: str | Path, **_: Any) -> "CorefloopComponent":
        if any(Path(path).glob("*")):
            self._path, self._experiment = str(Path(path).resolve()), None
            vars(self).pop("loaded", None)
        self.loaded  # noqa: B018
        return self

    def _document(self, doc: Doc) -> "Document":
        """The model reads the pipeline's own tokens, but for those that are white space."""
        from corefloop.corpus.tokenising import from_offsets

        words = [token for token in doc if not token.is_space]
        offsets = [(token.idx, token.idx + len(token)) for token in words]
        document = from_offsets("doc", doc.text, offsets, self.loaded.language)
        speakers = tuple(str(token._.speaker or "") for token in words) if doc.user_data else ()
        return replace(document, speakers=speakers) if any(speakers) else document


class _Groups(UserDict[str, SpanGroup]):
    """Holds a `doc.spans`. spaCy leaves span groups at their old token numbers when tokens are
    merged or split, so ours are laid over the same characters again when they are next read.
    """

    def __init__(self, groups: Any) -> None:
        self._followed: dict[str, tuple[int, Entity]] = {}  # With the count of tokens at the time.
        super().__init__(groups)

    def follow(self, doc: Doc, key: str, entity: "Entity") -> None:
        spans = {}
        for mention in entity.mentions:
            span = doc.char_span(mention.start, mention.end, alignment_mode="expand")
            assert span is not None
            span._.coref_confidence = mention.confidence
            spans[span.start, span.end] = span
        attrs = {"name": entity.name, "terms": entity.terms}
        self[key] = SpanGroup(doc, name=key, attrs=attrs, spans=list(spans.values()))
        self._followed[key] = len(doc), entity

    def __getitem__(self, key: str) -> SpanGroup:
        if key in self._followed:
            (length, entity), doc = self._followed[key], self.data[key].doc
            if len(doc) != length:
                self.follow(doc, key, entity)
        return self.data[key]

    def __setitem__(self, key: str, group: SpanGroup) -> None:
        self._followed.pop(key, None)
        self.data[key] = group

    def __delitem__(self, key: str) -> None:
        self._followed.pop(key, None)
        del self.data[key]


def _add_extensions() -> None:
    for owner, name in _EXTENSIONS:
        if not owner.has_extension(name):
            owner.set_extension(name, default=None)
