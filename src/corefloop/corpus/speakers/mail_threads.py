"""The messages of an e-mail thread, by their headers and their quoted parts."""

import re
from collections.abc import Sequence

from corefloop.corpus.speakers.lines import NAME_WORD, PARTICLES, Cue, Line

_UNNAMED = "the writer"
_QUOTING = re.compile(r"(?:\s*>)*\s*")
_HEADER = re.compile(r"\*?(From|To|Cc|Bcc|Sent|Date|Subject) ?:\*?\s*", re.IGNORECASE)
_ADDRESS = r"[\w.+'-]+@[\w.-]+\w"
_WORD = f"(?:{NAME_WORD}|{PARTICLES})"
_NAME = rf"(?![AP]M\b){_WORD}(?: {_WORD}){{0,4}}"
# "Beck, Nora" is one person, and "Nora Beck, Tobias Wrenn" are two.
_PERSON = re.compile(
    rf"[\"'< ]*(?P<name>{_ADDRESS}|{_WORD} ?, {_WORD}(?: [A-Z]\b\.?)?(?! [A-Z])|{_NAME}|\w+)"
)
_ATTRIBUTION = re.compile(
    rf"(?:On .{{0,70}}?[\d,M] )?\"?(?P<name>{_ADDRESS}|{_NAME})\"?,?"
    r"(?: ?[<(\[].*)? (?:wrote|writes) ?:\s*$"
)
_LONGEST_ATTRIBUTION = 250
_HEADER_LINES = 4


def cues(lines: Sequence[Line]) -> list[Cue]:
    """None unless the text has a sender."""
    depths, bare = [], []
    for line in lines:
        quoting = _QUOTING.match(line.text)
        assert quoting
        depths.append(quoting[0].count(">"))
        bare.append(Line(line.start + quoting.end(), line.text[quoting.end() :]))
    senders = {at: cue for at in range(len(bare)) if (cue := _sender(bare, at))}
    if not senders:
        return []
    first = senders[min(senders)]
    # The newest message often has no header. It most likely answers the one below it.
    by_depth = {0: Cue(0, first.addressee or _UNNAMED, first.speaker, is_guess=True)}
    found: list[Cue] = []
    speaking = None
    for at, (line, depth) in enumerate(zip(lines, depths, strict=True)):
        if sender := senders.get(at):
            if not _HEADER.match(bare[at].text):  # What "X wrote:" stands above may be quoted.
                sender = sender._replace(addressee=by_depth.get(depth, by_depth[0]).speaker)
                depth = max(depths[at : at + 3])
            by_depth[depth] = speaking = sender
            found.append(sender._replace(start=line.start))
        elif bare[at].text and by_depth.get(depth) is not speaking and at - 1 not in senders:
            above = by_depth.get(depth - 1, by_depth[0])
            quoted = Cue(0, above.addressee, above.speaker, is_guess=True)
            speaking = by_depth.setdefault(depth, quoted)
            found.append(speaking._replace(start=line.start, label=None))
    return found


def _sender(lines: Sequence[Line], at: int) -> Cue | None:
    line = lines[at]
    if (header := _HEADER.match(line.text)) and header[1].lower() == "from":
        others = {  # The nearest of each kind, with those below before those above.
            found[1].lower(): _PERSON.match(other.text, found.end())
            for other in (
                *lines[max(0, at - 2) : at],
                *reversed(lines[at + 1 : at + _HEADER_LINES]),
            )
            if (found := _HEADER.match(other.text))
        }
        name, to = _PERSON.match(line.text, header.end()), others.get("to")
        return _cue(line, name, to["name"] if to else "") if name and others else None
    text = line.text
    if text.startswith("On ") and "wrote" not in text and lines[at + 1 :]:  # It may be wrapped.
        text = f"{text} {lines[at + 1].text}"
    if len(text) < _LONGEST_ATTRIBUTION and (name := _ATTRIBUTION.match(text)):
        return _cue(line, name, "") if name.end("name") <= len(line.text) else None
    return None


def _cue(line: Line, name: re.Match[str], addressee: str) -> Cue:
    start, end = name.span("name")
    return Cue(line.start, name["name"], addressee, (line.start + start, line.start + end))
