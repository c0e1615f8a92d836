"""What a Word file's styles say of its runs and paragraphs."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from corefloop.corpus.formats.docx_package import attribute, value_at

_OFF = ("0", "false", "off")


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in root.findall("{*}style")}

    def lineage(self, name: str) -> Iterator[Element]:
        """A style, the one that it is based on, and so on."""
        seen = set()
        while name in self._styles and name not in seen:
            yield self._styles[name]
            seen.add(name)
            name = value_at(self._styles[name], "basedOn")

    def of_paragraph(self, paragraph: Element) -> list[Element]:
        return list(self.lineage(value_at(paragraph, "pPr/pStyle")))

    def of_run(self, run: Element, inherited: list[Element]) -> list[Element]:
        """All that may set its properties, from the strongest. `inherited` is the paragraph's."""
        return [run, *self.lineage(value_at(run, "rPr/rStyle")), *inherited]


def is_hidden(layers: list[Element]) -> bool:
    found = (layer.find("{*}rPr/{*}vanish") for layer in layers)
    return next((is_on(vanish) for vanish in found if vanish is not None), False)


def font_of(layers: list[Element]) -> str:
    found = (layer.find("{*}rPr/{*}rFonts") for layer in layers)
    names = (attribute(fonts, kind) for fonts in found for kind in ("asciiTheme", "ascii"))
    return next(filter(None, names), "")


def is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in _OFF
