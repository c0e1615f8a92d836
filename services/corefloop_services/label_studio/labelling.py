"""The names that a project's labelling config gives to its text, mentions and links."""

import re
from dataclasses import dataclass
from typing import Any, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from pydantic import ValidationError

from corefloop.corpus.formats.source import quoted
from corefloop.corpus.formats.standoff import names_coreference
from corefloop_services.schemas.refusal import Refusal
from corefloop_services.schemas.requests import DocumentIn

_VARIABLE = re.compile(r"\$([^\s$]+)")


@dataclass(frozen=True)
class Labelling:
    """`from_name` names the <Labels> tag, `to_name` the <Text> tag, and `key` the task's field."""

    from_name: str
    to_name: str
    key: str
    label: str

    def text(self, data: dict[str, Any]) -> DocumentIn:
        value = data.get(self.key)
        if type(value) not in (str, int, float):  # A table's cell may have been read as a number.
            raise Refusal(422, f"A task has no text under {quoted(self.key)}. Correct its data.")
        try:
            return DocumentIn(text=str(value))
        except ValidationError:
            raise Refusal(422, "A task's text holds half of a surrogate pair. Remove it.") from None


def read_config(config: str) -> Labelling:
    """Of several <Labels> tags or labels, one that speaks of mentions is taken; else the first."""
    root = _parse(config)
    texts = {tag.get("name"): tag for tag in _tags(root, "text")}
    choices = [
        (name, to_name, label)
        for control in _tags(root, "labels")
        if (name := control.get("name"))
        for to_name in control.get("toname", "").split(",")
        if to_name in texts
        for tag in _tags(control, "label")
        if (label := tag.get("alias") or tag.get("value"))
    ]
    if not choices:
        _refuse("has no <Labels> tag with a <Label> whose toName is a <Text> tag")
    name, to_name, label = max(choices, key=lambda one: (_is_apt(one[2]), _is_apt(one[0])))
    variable = _VARIABLE.fullmatch(texts[to_name].get("value", "").strip())
    if not variable or texts[to_name].get("valuetype", "text").lower() != "text":
        _refuse('must take its <Text> from the task itself, as value="$text" does')
    return Labelling(name, to_name, variable[1], label)


def _is_apt(name: str) -> bool:
    return "mention" in name.lower() or names_coreference(name)


def _tags(parent: Element, name: str) -> list[Element]:
    """Label Studio lets none of the tags read here hold another of its kind."""
    found, unread = [], [parent]
    while unread:
        element = unread.pop()
        if element.tag == name:
            found.append(element)
        else:
            unread.extend(reversed(element))
    return found


def _parse(config: str) -> Element:
    """Tag and attribute names come out in lower case. No document type means no entities."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartDoctypeDeclHandler = lambda *_: _refuse("declares a document type")
    parser.StartElementHandler = lambda tag, attributes: builder.start(
        tag.lower(), {name.lower(): value for name, value in attributes.items()}
    )
    parser.EndElementHandler = lambda tag: builder.end(tag.lower())
    try:
        parser.Parse(config.strip(), True)
    except (expat.ExpatError, ValueError) as error:
        _refuse(f"is not XML ({error})")
    return builder.close()


def _refuse(problem: str) -> NoReturn:
    raise Refusal(422, f"The labelling config {problem}. /label-studio/config.xml has a sound one.")
