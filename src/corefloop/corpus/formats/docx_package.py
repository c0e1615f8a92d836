"""The parts of a Word file, found through its relationships, and read within the limits."""

import io
import posixpath
import re
import zipfile
from collections import Counter
from urllib.parse import unquote
from xml.etree import ElementTree

from corefloop.common.errors import CorefloopError
from corefloop.corpus.formats import limits

_USUAL_MAIN = re.compile(r"word/document\d*\.xml")
_OTHER_KINDS = {
    "xl/": "It is an Excel workbook. Save the sheet as CSV UTF-8.",
    "ppt/": "It is a PowerPoint file. Save its text as .docx or PDF.",
}


class Package:
    def __init__(self, data: bytes, used: Counter[str] | None = None) -> None:
        """`used` is what the file that this one is embedded in has taken of the limits."""
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._used: Counter[str] = Counter() if used is None else used
        self._names = {name.lower(): name for name in self._archive.namelist()}
        self.main = self._main_part()

    def inner(self, data: bytes) -> "Package":
        return Package(data, self._used)

    def has(self, part: str) -> bool:
        return part.lower() in self._names

    def read(self, part: str) -> bytes:
        info = self._archive.getinfo(self._names.get(part.lower(), part))
        self._used["bytes"] += info.file_size
        unit = "bytes of text and markup once unzipped"
        limits.check_size(self._used["bytes"], limits.UNZIPPED_BYTES, unit)
        with self._archive.open(info) as file:
            return file.read(info.file_size)  # bounded even if the size is false

    def xml(self, part: str) -> ElementTree.Element:
        markup = self.read(part)
        self._used["tags"] += markup.count(b"<") - markup.count(b"</")
        limits.check_size(self._used["tags"], limits.TAGS, "tags")
        return ElementTree.fromstring(markup)

    def related(self, part: str) -> dict[str, tuple[str, str]]:
        """By id, the kind and the name of each part that `part` refers to."""
        folder, name = posixpath.split(part)
        if not self.has(listing := posixpath.join(folder, "_rels", f"{name}.rels")):
            return {}
        return {
            link.get("Id", ""): (
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join("/", folder, unquote(link.get("Target", ""))))[
                    1:
                ],
            )
            for link in self.xml(listing)
        }

    def _main_part(self) -> str:
        named = [name for kind, name in self.related("").values() if kind == "officeDocument"]
        main = next(filter(self.has, [*named, *filter(_USUAL_MAIN.fullmatch, self._names)]), "")
        for folder, message in _OTHER_KINDS.items():
            if any(name.startswith(folder) for name in ([main] if main else self._names)):
                raise CorefloopError(message)
        if not main:
            raise CorefloopError(
                "It is a zip archive, not a Word document. Unpack it, or save it as .docx."
            )
        return main


def tag_of(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def attribute(element: ElementTree.Element | None, name: str) -> str:
    """In any namespace, since Word's strict and transitional forms have different ones."""
    items = () if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), "")


def value_at(element: ElementTree.Element | None, path: str) -> str:
    """The `val` of the element at a path such as "pPr/pStyle", or ""."""
    found = None if element is None else element.find("{*}" + path.replace("/", "/{*}"))
    return attribute(found, "val")
