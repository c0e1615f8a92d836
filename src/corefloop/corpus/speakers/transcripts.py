"""The turns of a transcript: "Bob Lund:" with or without a time, and a deposition's Q. and A."""

import re
from collections.abc import Sequence

from corefloop.common.words import word_set
from corefloop.corpus.speakers.lines import NAME_WORD, PARTICLES, Cue, Line

_EXAMINER, _WITNESS = "Q", "THE WITNESS"
_CLOCK = r"\d{1,2} ?[:.] ?\d\d(?: ?[:.,] ?\d{2,3})*(?: ?[AaPp]\.?[Mm]\.?)?"
_TIME = rf"(?:[\[(] ?(?:[\d/.-]{{4,10}},? )?{_CLOCK} ?[\])]|{_CLOCK})"
_NUMBER = r"(?<=[a-zA-Z]{5} )\d{1,2}\b(?! ?:\d)"  # As in "Speaker 2", but not in "Jan 17".
_NAME = rf"(?P<name>{NAME_WORD}(?:,? (?:{NAME_WORD}|{_NUMBER}|{PARTICLES})){{0,4}})"
_LEAD = rf"[\s*>-]*(?:{_TIME}[\s-]+|\d{{1,3}}\s+)?\**"  # A time, or a line's number.
_ASIDE = rf"(?:\s*(?:{_TIME}|\([^()]{{1,40}}\)))*"
_LABEL = re.compile(
    rf"{_LEAD}{_NAME}{_ASIDE}\**\s?:(?![\d/])|{_LEAD}[<\[](?P<bracketed>{NAME_WORD})[>\]]"
)
_HANDLE = re.compile(rf"\s*(?:{_TIME}\s+)?<?(?P<name>[a-z][\w.-]{{2,20}})[:>]\s")  # In a chat.
_HEADING = re.compile(rf"{_LEAD}{_NAME}[\s,-]+{_TIME}\s*$")
_QUESTION = re.compile(
    rf"{_LEAD}(?P<mark>[QA]|Question|Answer|QUESTION|ANSWER)(?: ?[.:]|\s\s|\t| (?=[A-Z]))"
)
_BY = re.compile(rf"[\s\dA-Z(.:-]*?\b(?:BY|By) (?=M[RSXrsx]|D[Rr]|THE|ATTORNEY){_NAME}")
_SWORN = re.compile(
    rf"[\s\d]*(?:(?i:deposition|testimony) (?:of|OF) )?{_NAME},?\s+"
    r"(?i:(?:after |was |a witness, )?(?:being|having been|called as|duly|first duly|sworn))\b"
)
_NO_SPEAKERS = word_set(
    """date time subject re note notes attendees present absent location place agenda action
    actions decision summary topic item title name by address attention attn fax tel phone email
    to from cc source example step page exhibit case appearances duration participants
    whereas recitals witnesseth now it agreed dear state county stage"""
)
_PERSONAL = re.compile(r"\b(?:I|i|[Mm]e|[Mm]y|[Yy]ou|[Yy]our|[Ww]e)\b")
_OPENING = 300  # Characters of a turn. In a transcript, many have a personal pronoun there.
_LONGEST_MEAN_TURN = 2500


def cues(lines: Sequence[Line]) -> list[Cue]:
    """None unless the text is talk: forms and contracts have labels too."""
    marks = [_QUESTION.match(line.text) for line in lines]
    is_examination = {mark["mark"][0] for mark in marks if mark} == {"Q", "A"}
    found: list[Cue] = []
    examiner, witness, personal = _EXAMINER, _WITNESS, 0
    for index, (line, mark) in enumerate(zip(lines, marks, strict=True)):
        following = "".join(after.text for after in lines[index + 1 : index + 2])
        if is_examination and (by := _BY.match(line.text)):
            cue = _named(line, by)._replace(addressee=witness)
            examiner = cue.speaker
        elif is_examination and mark and mark["mark"][0] == "Q":
            cue = Cue(line.start, examiner, witness)
        elif is_examination and mark:
            cue = Cue(line.start, witness, examiner)
        elif is_examination and (sworn := _SWORN.match(f"{line.text} {following}")):
            cue = _named(line, sworn)
            witness = cue.speaker
        elif label := _label(line.text, following):
            cue = _named(line, label)
            if cue.speaker.upper() == _WITNESS:
                cue = cue._replace(speaker=witness)
        else:
            continue
        found.append(cue)
        opening = " ".join(following.text for following in lines[index : index + 3])
        personal += bool(_PERSONAL.search(opening[:_OPENING]))
    people = len({cue.speaker for cue in found})
    if people < 2 or personal < len(found) * (0.25 if people < len(found) else 0.6):
        return []
    if people > 2:  # An examiner who is not named may be one of the others.
        found = [cue._replace(is_guess=cue.speaker == _EXAMINER) for cue in found]
    return found if lines[-1].start < _LONGEST_MEAN_TURN * len(found) else []


def _label(text: str, following: str) -> re.Match[str] | None:
    if re.fullmatch(_TIME, following.strip()):  # A chat may put the time under the name.
        text = f"{text} {following}"
    label = _HEADING.match(text) or _LABEL.match(text) or _HANDLE.match(text)
    name = label and (label["name"] or label["bracketed"])
    return label if name and name.lower().split()[0] not in _NO_SPEAKERS else None


def _named(line: Line, label: re.Match[str]) -> Cue:
    start, end = label.span("name" if label["name"] else "bracketed")
    return Cue(line.start, line.text[start:end], label=(line.start + start, line.start + end))
