"""Word's automatic numbers, such as "4.2" and "(b)", which the file leaves to be counted."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from corefloop.corpus.formats.docx_package import attribute, value_at
from corefloop.corpus.formats.docx_styles import Styles, is_on

_LEVELS = 9
_LARGEST = 32_767  # Word's own limit.
_ROMAN = dict(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"),
        strict=True,
    )
)
_WORDS = {
    "cardinalText": (
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
        "sixteen seventeen eighteen nineteen twenty"
    ),
    "ordinalText": (
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
        "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
    ),
}


class Numbering:
    """Lists that share a definition count on from one another, unless one restarts."""

    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {attribute(one, "numId"): one for one in root.findall("{*}num")}
        self._definitions = {
            attribute(one, "abstractNumId"): one for one in root.findall("{*}abstractNum")
        }
        self._counts: defaultdict[Element, dict[int, int]] = defaultdict(dict)
        self._restarted: set[Element] = set()

    def count(self, paragraph: Element) -> str:
        """The paragraph's number, if it has one. Paragraphs must come in their order."""
        layers = [paragraph, *self._styles.of_paragraph(paragraph)]
        used = self._lists.get(_first(layers, "pPr/numPr/numId"))
        if used is None or (definition := self._definition(used)) is None:
            return ""
        levels = _by_level([*definition.findall("{*}lvl"), *used.findall("{*}lvlOverride/{*}lvl")])
        if (depth := _depth(layers, levels)) not in levels:
            return ""
        counts = self._counts[definition]
        for at in range(depth):
            counts.setdefault(at, _number(levels.get(at), "start", 0))
        start = _number(levels[depth], "start", 0)
        counts[depth] = counts.get(depth, start - 1) + 1
        override = _by_level(used.findall("{*}lvlOverride")).get(depth)
        if override is not None and override not in self._restarted:
            self._restarted.add(override)
            counts[depth] = _number(override, "startOverride", counts[depth])
        for at in range(depth + 1, _LEVELS):
            if depth < _number(levels.get(at), "lvlRestart", at):
                counts.pop(at, None)
        return _label(levels, depth, counts)

    def _definition(self, used: Element) -> Element | None:
        """It may be a list style's, which names a list of its own."""
        definition = self._definitions.get(value_at(used, "abstractNumId"))
        style = list(self._styles.lineage(value_at(definition, "numStyleLink")))
        linked = self._lists.get(_first(style, "pPr/numPr/numId"))
        return self._definitions.get(value_at(linked, "abstractNumId"), definition)


def numeral(number: int, kind: str) -> str:
    """Kinds that belong to other scripts are given in figures."""
    if kind.endswith("Roman") and number > 0:
        text = ""
        for value, letters in _ROMAN.items():
            times, number = divmod(number, value)
            text += letters * times
    elif kind.endswith("Letter") and number > 0:  # After "z" come "aa" and "bb".
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif 0 < number <= len(words := _WORDS.get(kind, "").split()):
        text = words[number - 1].title()
    elif kind == "ordinal":
        ending = 0 if 10 < number % 100 < 14 else number % 10
        text = f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(ending, 'th') }"
    else:
        text = "" if kind in ("none", "bullet") else f"{number:0{1 + (kind == 'decimalZero')}}"
    return text.upper() if kind.startswith("upper") else text


def _label(levels: dict[int, Element], depth: int, counts: dict[int, int]) -> str:
    is_legal = is_on(levels[depth].find("{*}isLgl"))  # Then "Article II" has "Section 2.01".

    def part(match: re.Match[str]) -> str:
        at = int(match[1]) - 1
        kind = _kind(levels.get(at))
        return numeral(counts.get(at, 0), "decimal" if is_legal and "decimal" not in kind else kind)

    is_bullet = _kind(levels[depth]) == "bullet"
    return "" if is_bullet else re.sub(r"%([1-9])", part, value_at(levels[depth], "lvlText")[:255])


def _kind(level: Element | None) -> str:
    """Newer kinds come with an older one to fall back on."""
    found = [] if level is None else level.findall(".//{*}numFmt")
    return attribute(found[-1], "val") if found else "decimal"


def _depth(layers: list[Element], levels: dict[int, Element]) -> int:
    """A level may name the style that has it, in place of the style naming its level."""
    linked = {value_at(level, "pStyle"): str(at) for at, level in levels.items()}
    linked.pop("", None)
    found = (
        value_at(one, "pPr/numPr/ilvl") or linked.get(attribute(one, "styleId")) for one in layers
    )
    depth = next(filter(None, found), "0")
    return int(depth) if depth.isdecimal() else 0


def _by_level(elements: list[Element]) -> dict[int, Element]:
    return {int(at): one for one in elements if (at := attribute(one, "ilvl")).isdecimal()}


def _first(layers: list[Element], path: str) -> str:
    return next(filter(None, (value_at(layer, path) for layer in layers)), "")


def _number(element: Element | None, path: str, default: int) -> int:
    value = value_at(element, path)
    return min(int(value), _LARGEST) if value.isdecimal() else default
