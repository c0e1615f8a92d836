"""Reading CoNLL-U, with coreference in CorefUD's `Entity=` attribute.

- `# newdoc id` starts a document, and `# speaker` names a sentence's speaker.
- Tokens are the syntactic words. Multi-word lines (`6-7`) and empty nodes (`8.1`) are not tokens.
- `# global.Entity` names the fields of a bracket; `eid` or `GRP` is the entity.
- Stanza's `coref_chains=` is read too.
- Without any of these, a document is unlabelled. So is one whose brackets hold types and no ids.
- Mentions on empty nodes alone, mentions with gaps, and split antecedents are counted and left out.
- `SpaceAfter=No` and `# newpar` give back the text.
- A document keeps its lines, less their entities, so that it can be written as it came.
- Files that we wrote may add `status:`, `source:`, `name:` and `type:` to the field `other`, and
  have `# coreference = unlabelled`. If a document has `name:`, its names and types are read back.
  A mention that brackets cannot hold is in `Crossing=(fields):length`, and earlier releases wrote
  `Crossing=entity:length:status`.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import filterfalse, pairwise
from urllib.parse import unquote

from corefloop.corpus.document import Cluster, Document, EntityLabel, Span
from corefloop.corpus.formats.brackets import Bracket, BracketMatcher, Mention, split_brackets
from corefloop.corpus.formats.columns import label_fields
from corefloop.corpus.formats.conllu_blocks import Sentence, documents, surface
from corefloop.corpus.formats.entities import confirmed_groups, distinct
from corefloop.corpus.formats.source import Malformed, Source, quoted

_ROW = re.compile(r"\d+(?:[-.]\d+)?\t[^\t]+(?:\t[^\t]*){4}\t(?:\d+|_)(?:\t[^\t]*){3}\s*")
_COMMENT = re.compile(r"#\s*(?:newdoc\b|global\.Entity\s*=|sent_id\s*=)")
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")
_LONGEST_RANGE = 100
_EMPTY_NODE = re.compile(r"\d+\.\d+")
_PART = re.compile(r"(.+)\[(\d{1,9})/(\d{1,9})\]")
_STANZA = re.compile(r"(start|middle|end|unit)-(?:repr-)?(id\d+)")
_TYPE = re.compile(r"[A-Za-z_]{3,}")
_OWN_FIELD = re.compile(r"[-,](status|source|name|type|party):([^-,]*)")
_CROSSING = re.compile(r"(?:\(([^()]+)\)|(e\d+)):(\d{1,9}):?(\w*)")
_LABELS = re.compile(r"(?:Entity|Crossing|Bridge|Split|SplitAnte|coref_chains)=")


def recognises(lines: list[str]) -> bool:
    first_row = next((line for line in lines if not line.startswith("#")), "")
    return bool(_ROW.fullmatch(first_row.replace(" ", ""))) or any(
        _COMMENT.match(line) for line in lines
    )


def parse(source: Source) -> Iterator[Document]:
    declared = None
    for name, sentences in documents(source):
        declared = sentences[0].comments.get("global.Entity", declared)
        with source.recording_problems(sentences[0].rows[0][0]):
            yield _document(name, sentences, declared, source)


def _nodes(sentence: Sentence) -> Iterator[tuple[int, str | None, dict[str, str], bool]]:
    """Each node's line, word (None if it is empty), attributes, and whether a space follows."""
    count, multiword_end, multiword, multiword_spaced = 0, 0, "", True
    for index, (number, line) in enumerate(sentence.rows):
        row = _cells(line)
        if len(row) != 10 or not row[1]:
            raise Malformed(
                number,
                f"This row has {sum(map(bool, row))} filled columns. CoNLL-U needs 10, separated "
                "by tabs, with '_' for an empty one.",
            )
        misc = dict(item.partition("=")[::2] for item in row[9].split("|"))
        spaced = misc.get("SpaceAfter") != "No"
        if row[0] == str(count + 1):
            count += 1
            if count == multiword_end:
                spaced = multiword_spaced
            elif count < multiword_end:  # "We'll" is "We" + "'ll", but "zum" is not "zu" + "dem"
                following = sentence.rows[index + 1 : index + 1 + multiword_end - count]
                rest = "".join(text.partition("\t")[2].partition("\t")[0] for _, text in following)
                spaced = not multiword.endswith(row[1] + rest)
            yield number, unquote(misc.get("Unnormalised", "")) or row[1], misc, spaced
        elif _EMPTY_NODE.fullmatch(row[0]):
            yield number, None, misc, spaced
        elif (match := _RANGE.fullmatch(row[0])) and int(match[2]) - count <= _LONGEST_RANGE:
            multiword_end, multiword, multiword_spaced = int(match[2]), row[1], spaced
            if "Entity" in misc:
                raise Malformed(number, "A multi-word line has 'Entity='. Move it to the words.")
        else:
            raise Malformed(
                number,
                f"Word {count + 1} should come here, not {quoted(row[0])}. Number each sentence's "
                "words from 1, and put a blank line between sentences.",
            )


def _document(
    name: str, sentences: list[Sentence], declared: str | None, source: Source
) -> Document:
    fields = (declared or "eid").split("-")
    id_field = next((at for at, name in enumerate(fields) if name in ("eid", "GRP")), 0)
    attributes: set[str] = set()
    matcher = BracketMatcher()
    words: list[tuple[str, ...]] = []
    speakers: list[str] = []
    gaps: list[str] = []  # what follows each token
    for sentence in sentences:
        if gaps and sentence.comments.keys() & {"newpar", "newpar id"}:
            gaps[-1] = "\n\n"
        forms = []
        for number, word, misc, spaced in _nodes(sentence):
            at = Span(len(gaps), len(gaps) + (word is not None))
            for bracket in split_brackets(misc.get("Entity", ""), number):
                matcher.add(_entity(bracket, id_field, declared), bracket, at, number)
            if len(misc) > 1 or "_" not in misc:
                for bracket in _stanza_brackets(misc.get("coref_chains", ""), number):
                    matcher.add(bracket.label, bracket, at, number)
                attributes.update(misc)
                _check_attributes(misc, number, source)
                for label, eid, length, status in _CROSSING.findall(misc.get("Crossing", "")):
                    bracket = Bracket(label or f"{eid}---status:{status}", True, True)
                    span = Span(at.start, at.start + int(length))
                    matcher.add(_entity(bracket, id_field, declared), bracket, span, number)
            if word is not None:
                forms.append(word)
                gaps.append(" " * spaced)
        speakers += [sentence.comments.get("speaker", "")] * len(forms)
        words += [tuple(forms)] if forms else []
    _check_complete(sentences[-1])
    mentions = matcher.mentions()
    text, offsets = surface([word for sentence in words for word in sentence], gaps)
    clusters = confirmed = labels = None
    if mentions and all(_TYPE.fullmatch(mention.entity) for mention in mentions):
        source.note("Documents whose entities have types and no ids, read as unlabelled")
    elif not mentions and (unread := label_fields(sorted(attributes))):
        source.note_unread_labels(f"the attributes {unread}", sentences[0].rows[0][0])
    elif mentions or (declared and sentences[0].comments.get("coreference") != "unlabelled"):
        entities: defaultdict[str, list[Span]] = defaultdict(list)
        said: dict[Span, dict[str, str]] = {}
        for mention in _whole(mentions, source):
            entities[mention.entity].append(mention.span)
            said[mention.span] = _fields(mention, fields)
        clusters = distinct(entities.values(), source, sentences[0].rows[0][0])
        confirmed = confirmed_groups(clusters, {s: f.get("status", "") for s, f in said.items()})
        if any("name" in values for values in said.values()):
            labels = tuple(_label(cluster, said) for cluster in clusters)
    named = tuple(speakers) if any(speakers) else None
    lines = "\n".join(_bare_lines(sentences, declared))
    return Document(
        name, tuple(words), named, clusters, confirmed, text, offsets, labels, conllu=lines
    )


def _bare_lines(sentences: list[Sentence], declared: str | None) -> Iterator[str]:
    if declared and "global.Entity" not in sentences[0].comments:
        yield f"# global.Entity = {declared}"
    for sentence in sentences:
        yield from sentence.comment_lines
        for _, line in sentence.rows:
            *cells, misc = _cells(line)
            misc = "|".join(filterfalse(_LABELS.match, misc.split("|")))
            yield "\t".join(cell or "_" for cell in (*cells, misc))
        yield ""


def _cells(line: str) -> list[str]:
    return [cell.strip(" ") for cell in line.rstrip().split("\t")]


def _fields(mention: Mention, names: list[str]) -> dict[str, str]:
    """What its opening bracket says, with our own additions to `other` under their names."""
    values = [*zip(names, mention.label.split("-"), strict=False), ("eid", mention.entity)]
    return {name: unquote(value) for name, value in values + _OWN_FIELD.findall(mention.label)}


def _label(cluster: Cluster, said: dict[Span, dict[str, str]]) -> EntityLabel:
    """A mention that another tool has added since says nothing of its name, type or source."""
    mentions = [said[span] for span in cluster]
    entity, name, kind, standard, party = (
        next((mention[field] for mention in mentions if mention.get(field)), "")
        for field in ("eid", "name", "type", "etype", "party")
    )
    sources = tuple(mention.get("source", "") for mention in mentions)
    return EntityLabel(entity, name, kind or standard, sources, party)


def _entity(bracket: Bracket, id_field: int, declared: str | None) -> str:
    values = bracket.label.split("-")
    if not declared and len(values) > 1 and _TYPE.fullmatch(values[0]):
        return values[1]  # GUM's `(person-1`, from before `# global.Entity`.
    return values[id_field if id_field < len(values) else 0]


def _stanza_brackets(cell: str, line: int) -> list[Bracket]:
    """Those that close come first, so that a mention may begin where another ends."""
    brackets = []
    for part in filter(None, cell.split(",")):
        if not (match := _STANZA.fullmatch(part)):
            raise Malformed(
                line, f"{quoted(part)} is not Stanza's notation. Write it like start-id1."
            )
        place, entity = match.groups()
        brackets.append(Bracket(entity, place in ("start", "unit"), place in ("end", "unit")))
    return sorted(brackets, key=lambda bracket: (bracket.opens, bracket.closes))


def _check_complete(sentence: Sentence) -> None:
    rows = [(number, line.split("\t")) for number, line in sentence.rows]
    known = {row[0].strip() for _, row in rows} | {"0"}
    for number, row in rows:
        if row[6].isdecimal() and row[6] not in known:
            raise Malformed(
                number,
                f"This word's head, {quoted(row[6])}, is not in its sentence. If the file was cut "
                "short, get it again.",
            )


def _check_attributes(misc: dict[str, str], line: int, source: Source) -> None:
    if "ClusterId" in misc or "ClusterId[1]" in misc:
        raise Malformed(
            line, "'ClusterId=' is CorefUD 0.x notation. Use release 1.0 or later, with 'Entity='."
        )
    if "SplitAnte" in misc or "Split" in misc:
        source.note("Split antecedents, left out", line)
    if "Bridge" in misc:
        source.note("Links that are not coreference, left out", line, misc["Bridge"].count("<"))


def _whole(mentions: list[Mention], source: Source) -> Iterator[Mention]:
    """The mentions that are one run of tokens. Parts, `e1[1/2]`, are joined if they touch."""
    parts: defaultdict[tuple[str, int], list[list[Mention]]] = defaultdict(list)
    for mention in mentions:
        pieces = [mention]
        if match := _PART.fullmatch(mention.entity):
            entity, index, count = match[1], int(match[2]), int(match[3])
            waiting = parts[entity, index - 1]
            pieces = [*(waiting.pop() if waiting else ()), mention]
            if len(pieces) != index:
                raise _missing_part(mention)
            if index < count:
                parts[entity, index].append(pieces)
                continue
            mention = mention._replace(entity=entity)
        spans = [piece.span for piece in pieces if piece.span.start < piece.span.end]
        if not spans:
            source.note("Mentions on empty nodes, left out", mention.line)
        elif any(one.end != other.start for one, other in pairwise(spans)):
            source.note("Discontinuous mentions, left out", pieces[0].line)
        else:
            yield mention._replace(span=Span(spans[0].start, spans[-1].end))
    for waiting in parts.values():
        if waiting:
            raise _missing_part(waiting[0][-1])


def _missing_part(part: Mention) -> Malformed:
    return Malformed(
        part.line, f"The mention {quoted(part.entity)} lacks one of its parts. Add it."
    )
