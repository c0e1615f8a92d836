"""The entities in a WebAnno TSV file's layers.

- A chain layer (`#T_CH`) has `label[chain]` and `relation->chain-link` columns, in either order.
  Rows with the same chain and link are one mention.
- Without one, a relation layer (`#T_RL`) links the spans of its base layer (`BT_`). A relation
  stands on its target's first row, as the source's row and, where needed, `[source_target]` ids.
- `|` separates annotations on one row, `_` is none, and `*` is one without a label.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from corefloop.corpus.document import Clusters, Span
from corefloop.corpus.formats.entities import confirmed_groups, distinct, linked
from corefloop.corpus.formats.source import Malformed, Source, quoted
from corefloop.corpus.formats.standoff import corefers, names_coreference

_LAYER = re.compile(r"^#T_(SP|CH|RL)=(.+)", re.MULTILINE)
_STACKED = re.compile(r"(?:\\.|[^|])+")
_LABEL = re.compile(r"(.*?)(?:(?<!\\)\[(\d+)\])?")
_CHAIN_LINK = re.compile(r".*->(\d+)-(\d+)")
_RELATION_SOURCE = re.compile(r"(\d+-\d+(?:\.\d+)?)(?:\[(\d+)_(\d+)\])?")


class Layer(NamedTuple):
    kind: str
    name: str
    features: list[str]
    column: int

    @property
    def width(self) -> int:
        return max(1, len(self.features))


class Row(NamedTuple):
    line: int
    id: str
    token: int
    cells: list[str]


def declared_layers(source: Source) -> list[Layer]:
    layers: list[Layer] = []
    for kind, declaration in _LAYER.findall(source.text):
        name, *features = declaration.strip().rstrip("|").split("|")
        column = layers[-1].column + layers[-1].width if layers else 0
        layers.append(Layer(kind, name, features, column))
    return layers


def coreference(
    layers: list[Layer], rows: list[Row], source: Source
) -> tuple[Clusters | None, Clusters | None]:
    """The clusters and the confirmed groups; None if no layer can hold coreference."""
    candidates = [
        layer for layer in layers if layer.kind != "SP" and not layer.name.endswith(".Dependency")
    ]
    named = [layer for layer in candidates if names_coreference(layer.name.rpartition(".")[2])]
    candidates = named or candidates
    candidates = [layer for layer in candidates if layer.kind == "CH"] or candidates
    if not candidates:
        source.note(
            "Documents with no chain or relation layer, read as unlabelled", None, bool(layers)
        )
        return None, None
    if len(candidates) > 1:
        names = " and ".join(layer.name for layer in candidates)
        raise Malformed(None, f"Coreference could be in any of {names}. Export only one of them.")
    if candidates[0].kind == "CH":
        return _chains(candidates[0], rows, source)
    return _relations(candidates[0], layers, rows, source, bool(named)), None


def _stacked(cell: str) -> list[str]:
    return [] if cell == "_" else _STACKED.findall(cell)


def _label_and_id(value: str) -> tuple[str, str | None]:
    match = _LABEL.fullmatch(value)
    assert match  # it takes any text without a line break
    return match[1], match[2]


def _chains(layer: Layer, rows: list[Row], source: Source) -> tuple[Clusters, Clusters | None]:
    if sorted(layer.features) != ["referenceRelation", "referenceType"]:
        raise Malformed(
            None, f"The chain layer {layer.name} must declare referenceType and referenceRelation."
        )
    link_column = layer.column + layer.features.index("referenceRelation")
    label_column = layer.column + layer.features.index("referenceType")
    covered: defaultdict[tuple[str, str], list[Row]] = defaultdict(list)
    labels: dict[tuple[str, str], str] = {}
    for row in rows:
        links, types = _stacked(row.cells[link_column]), _stacked(row.cells[label_column])
        for link, label in _paired(links, types, row):
            if not (match := _CHAIN_LINK.fullmatch(link)):
                raise Malformed(
                    row.line, f"{quoted(link)} is not a chain link. Write it as *->1-2."
                )
            covered[match[1], match[2]].append(row)
            labels[match[1], match[2]] = _label_and_id(label)[0]
    spans = {key: _span(mention, source) for key, mention in covered.items()}
    entities: defaultdict[str, list[Span]] = defaultdict(list)
    for (chain, _), span in spans.items():
        entities[chain].append(span)
    clusters = distinct(entities.values(), source, None)
    return clusters, confirmed_groups(clusters, {spans[key]: labels[key] for key in spans})


def _relations(
    layer: Layer, layers: list[Layer], rows: list[Row], source: Source, all_corefer: bool
) -> Clusters | None:
    base = next((one for one in layers if [f"BT_{one.name}"] == layer.features[-1:]), None)
    if base is None:
        raise Malformed(
            None,
            f"The layer {layer.name} links spans that are not in the file. Export both layers.",
        )
    covered: defaultdict[Hashable, list[Row]] = defaultdict(list)  # by span id, or else by row id
    for row in rows:
        # A feature without a value can be "_" although the span is there, so all are looked at.
        cells = row.cells[base.column : base.column + _plain_features(base)]
        ids = (_label_and_id(value)[1] or row.id for cell in cells for value in _stacked(cell))
        for key in dict.fromkeys(ids):
            covered[key].append(row)
    links = []
    for row in rows:
        origins = _stacked(row.cells[layer.column + layer.width - 1])
        labels = _stacked(row.cells[layer.column]) if layer.width > 1 else ["*"] * len(origins)
        for origin, label in _paired(origins, labels, row):
            ends = _ends(origin, row)
            if not all(end in covered for end in ends):
                raise Malformed(
                    row.line, f"The relation {quoted(origin)} has no span at one end. Remove it."
                )
            label = _label_and_id(label)[0].replace("\\", "").strip("*")
            if corefers(label, source, row.line, by_default=all_corefer):
                links.append(ends)
    if not links and not all_corefer:
        source.note("Documents with no coreference among their relations, read as unlabelled")
        return None
    groups = linked(covered, links)
    return distinct(([_span(covered[key], source) for key in g] for g in groups), source, None)


def _plain_features(layer: Layer) -> int:
    """How many columns come before the slot features, whose ids are those of other spans."""
    slots = (at for at, feature in enumerate(layer.features) if feature.startswith("ROLE_"))
    return max(1, next(slots, layer.width))


def _ends(origin: str, row: Row) -> tuple[str, str]:
    if not (match := _RELATION_SOURCE.fullmatch(origin)):
        raise Malformed(row.line, f"{quoted(origin)} is not a relation. Write it as 1-2[3_4].")
    return (
        match[1] if match[2] in (None, "0") else match[2],
        row.id if match[3] in (None, "0") else match[3],
    )


def _paired(values: list[str], labels: list[str], row: Row) -> Iterable[tuple[str, str]]:
    if len(values) != len(labels):
        raise Malformed(
            row.line, f"This row has {len(values)} links and {len(labels)} labels. Give one a link."
        )
    return zip(values, labels, strict=True)


def _span(rows: list[Row], source: Source) -> Span:
    first, last = rows[0], rows[-1]
    if len({row.token for row in rows}) != last.token - first.token + 1:
        raise Malformed(
            last.line, f"This span goes on from line {first.line} after a gap. Give it its own id."
        )
    if "." in first.id + last.id:
        source.note("Mentions that start or end inside a token, widened to it", first.line)
    return Span(first.token, last.token + 1)
