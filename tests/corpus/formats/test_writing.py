import csv
import json
import re
from dataclasses import replace
from html.parser import HTMLParser
from unicodedata import normalize

import pytest
import udapi
from hypothesis import given, settings
from hypothesis import strategies as st

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Document, EntityLabel, Span
from corefloop.corpus.formats import check_output, read_documents, write_documents
from corefloop.corpus.formats.jsonl import from_record, to_record
from corefloop.corpus.tokenising import tokenise
from corpus.formats.format_samples import CLUSTERS, TEXT

ENDINGS = [".jsonl", ".conll", ".conllu", ".tsv"]
AWKWARD = [
    "_",
    "-",
    "*",
    "#",
    "(1)",
    "|",
    "\\",
    "\\_",
    "->",
    "-LRB-",
    "/.",
    '"',
    "😊",
    "a b",
    "<b>",
]
VISIBLE = st.text(st.characters(categories=["L", "M", "N", "P", "S"]), min_size=1, max_size=4)
NAMES = st.sampled_from(["a b", "#1", "x/part001", "x/part000", "(a); part 2", "a=b"]) | VISIBLE


@st.composite
def documents(draw, words=VISIBLE):
    """Mentions are any spans at all: they nest, cross, and run over sentence breaks."""
    sentence = st.lists(st.sampled_from(AWKWARD) | words, min_size=1, max_size=5).map(tuple)
    document = Document(draw(NAMES), tuple(draw(st.lists(sentence, min_size=1, max_size=3))))
    spans = [Span(a, b) for b in range(len(document) + 1) for a in range(b)]
    places = st.tuples(st.integers(0, 2), st.integers(0, 2))  # entity, and confirmed group or 0
    place = draw(st.dictionaries(st.sampled_from(spans), places, max_size=8))
    clusters = [[span for span in place if place[span][0] == entity] for entity in range(3)]
    groups = [[s for s in place if place[s] == key] for key in set(place.values()) if key[1]]
    if draw(st.booleans()):
        speakers = (draw(st.sampled_from(["Ann", "Bo Li"])),) * len(document)
        document = replace(document, speakers=speakers)
    return document.labelled(clusters, groups if place and draw(st.booleans()) else None)


def corpora(**options):
    return st.lists(documents(**options), min_size=1, max_size=3, unique_by=lambda d: d.id)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("written")


def written(corpus, path):
    write_documents(corpus, path)
    return path.read_text("utf-8")


def through(corpus, path):
    write_documents(corpus, path)
    return read_documents([path]).documents


@settings(max_examples=60)
@given(corpora(), st.permutations(ENDINGS))
def test_ids_tokens_and_clusters_survive_every_format_in_any_order(folder, corpus, endings):
    expected = [(d.id, d.tokens, d.clusters) for d in corpus]
    for ending in endings:
        corpus = through(corpus, folder / f"out{ending}")
        assert [(d.id, d.tokens, d.clusters) for d in corpus] == expected


@settings(max_examples=40)
@given(corpora(), st.sampled_from([".jsonl", ".conllu", ".tsv"]))
def test_confirmed_links_survive(folder, corpus, ending):
    back = through(corpus, folder / f"out{ending}")
    assert [d.confirmed for d in back] == [d.confirmed for d in corpus]


@settings(max_examples=30)
@given(documents(), st.sampled_from([".jsonl", ".conllu"]), st.data())
def test_names_types_and_sources_survive(folder, document, ending, data):
    words = st.sampled_from(
        ["", "person", "Norrel, Inc. (the “Seller”)", "non-party", "a|b=c%20", "Zoë 😊"]
    )
    sources = st.sampled_from(["marked", "accepted", "guessed"])
    labels = tuple(
        EntityLabel("e", data.draw(words), data.draw(words), tuple(data.draw(sources) for _ in c))
        for c in document.clusters
    )
    document = document.labelled(document.clusters, document.confirmed, labels)
    (back,) = through([document], folder / f"out{ending}")
    assert [label[1:] for label in back.entities or ()] == [label[1:] for label in labels]


@settings(max_examples=40)
@given(documents(words=st.text(st.characters(), max_size=3)), st.sampled_from(ENDINGS))
def test_tokens_that_a_format_cannot_spell_keep_their_place(folder, document, ending):
    try:
        notes = write_documents([document], folder / f"out{ending}")
    except CorefloopError as error:
        assert "surrogate" in str(error) and ending != ".jsonl"
        return
    (back,) = read_documents([folder / f"out{ending}"]).documents
    assert (len(back), back.clusters) == (len(document), document.clusters)
    assert back.tokens == document.tokens or any('written "_"' in note for note in notes)


@settings(max_examples=40)
@given(documents(words=st.text()) | st.builds(tokenise, st.text(), st.text()))
def test_records_lose_nothing(document):
    assert from_record(json.loads(json.dumps(to_record(document)))) == document


@pytest.mark.parametrize("ending", [".jsonl", ".conllu", ".tsv"])
def test_a_raw_document_stays_unlabelled_and_keeps_its_text(tmp_path, ending):
    document = tokenise("note", f"{TEXT}\n\n😊 She’s gone.")
    assert through([document], tmp_path / f"out{ending}") == (document,)


@settings(max_examples=6)  # Udapi collects garbage for every file, which is slow
@given(st.lists(documents(), min_size=8, max_size=8))
def test_udapi_finds_the_same_mentions(folder, corpus):
    notes = write_documents(corpus, folder / "out.conllu")
    parsed = udapi.Document()
    parsed.from_conllu_string((folder / "out.conllu").read_text("utf-8"))
    index = {node: at for at, node in enumerate(parsed.nodes)}
    assert [node.form for node in index] == [normalize("NFC", t) for d in corpus for t in d.tokens]
    found = [
        {(index[m.words[0]], index[m.words[-1]] + 1) for m in entity.mentions}
        for entity in parsed.coref_entities
    ]
    expected, base = [], 0
    for document in corpus:
        expected += [{(base + a, base + b) for a, b in cluster} for cluster in document.clusters]
        base += len(document)
    assert_same_but_for_noted(found, expected, notes)


@settings(max_examples=40)
@given(documents())
def test_conll_meets_the_reference_scorers_rules(folder, document):
    """It takes the last of the tab-separated columns, and numbers only: whole, opening, closing."""
    notes = write_documents([document], folder / "out.conll")
    first, *rows, last = filter(None, (folder / "out.conll").read_text("utf-8").split("\n"))
    assert re.fullmatch(r"#begin document \(.*\); part \d{3}", first) and last == "#end document"
    found, starts = {}, {}
    for at, row in enumerate(rows):
        items = row.split("\t")[-1].split("|")
        assert items == ["-"] or all(re.fullmatch(r"\(\d+\)?|\d+\)", item) for item in items)
        for item in sorted(items, key=lambda item: item[0] != "("):
            if item.startswith("("):
                starts.setdefault(item.strip("()"), []).append(at)
            if item.endswith(")"):
                entity = item.strip("()")
                found.setdefault(entity, set()).add((starts[entity].pop(), at + 1))
    assert_same_but_for_noted(list(found.values()), list(map(set, document.clusters)), notes)


def assert_same_but_for_noted(found, expected, notes):
    noted = sum(int(n) for note in notes for n in re.findall(r"only corefloop .*?: (\d+)", note))
    assert len(found) == len(expected)
    assert all(any(entity <= whole for whole in expected) for entity in found)
    assert sum(map(len, found)) + noted == sum(map(len, expected))


def test_webanno_follows_the_specification(tmp_path):
    document = tokenise("a", "😊 likes\nit; Bo").labelled([[(0, 1), (2, 3)], [(2, 4)]])
    assert written([document], tmp_path / "a.tsv").split("\n") == [
        "#FORMAT=WebAnno TSV 3.3",
        "#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink"
        "|referenceType|referenceRelation",
        "",
        "",
        "#Sentence.id=corefloop61s1",
        "#Text=😊 likes",
        "#Text=it; Bo",
        "1-1\t0-2\t😊\t*[1]\t*->1-1\t",
        "1-2\t3-8\tlikes\t_\t_\t",
        "1-3\t9-11\tit\t*[1]|*[2]\t*->1-2|*->2-1\t",
        "1-4\t11-12\t\\;\t*[2]\t*->2-1\t",
        "1-5\t13-15\tBo\t_\t_\t",
        "",
    ]


def test_conll_reports_that_it_cannot_mark_confirmed_links(tmp_path):
    document = tokenise("a", TEXT).labelled(CLUSTERS, CLUSTERS[:1])
    assert any("confirmed" in note for note in write_documents([document], tmp_path / "a.conll"))


def test_the_table_marks_confirmed_mentions_and_holds_no_formula(tmp_path):
    words = ("=1+1", "x;@SUM(1)", "-2", "\t+3")
    clusters = [[(0, 1), (1, 2), (2, 3)], [(3, 4)]]
    document = Document("=id", (words,)).labelled(clusters, [clusters[0][:2]])
    rows = list(csv.DictReader(written([document], tmp_path / "a.csv")[1:].splitlines()))
    assert [(r["document"], r["entity"], r["mention"], r["status"]) for r in rows] == [
        ("'=id", "1", "'=1+1", "confirmed"),
        ("'=id", "1", "x;'@SUM(1)", "confirmed"),
        ("'=id", "1", "'-2", "predicted"),
        ("'=id", "2", "'+3", "predicted"),
    ]


class Page(HTMLParser):
    """Collects the tags, and each mention's attributes and the text that they cover."""

    def __init__(self, markup):
        super().__init__()
        self.tags, self.marks, self.open = set(), [], []
        self.feed(markup.partition("<article")[2])

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        if tag == "mark":
            self.open.append({**dict(attrs), "text": ""})
            self.marks.append(self.open[-1])

    def handle_endtag(self, tag):
        if tag == "mark":
            self.open.pop()

    def handle_data(self, data):
        for mark in self.open:
            mark["text"] += data


@settings(max_examples=30)
@given(documents())
def test_the_view_marks_each_mention_and_keeps_text_as_text(folder, document):
    document = replace(document, id="<script>", speakers=("<img>",) * len(document))
    page = Page(written([document], folder / "out.html"))
    assert page.tags <= {"h2", "div", "span", "mark", "a", "p", "details", "summary", "ol", "li"}
    assert not page.open
    marks = {mark["id"]: mark for mark in page.marks if "id" in mark}
    confirmed = {span for group in document.confirmed or () for span in group}
    for span in (span for cluster in document.clusters for span in cluster):
        mark = marks.pop(f"d0-{span.start}-{span.end}")
        assert document.words(span).startswith(mark["text"])
        assert (mark["class"] == "confirmed") == (span in confirmed)
    assert not marks


def test_an_unknown_ending_is_refused_with_the_known_ones(tmp_path):
    check_output(tmp_path / "a.JSONL")
    with pytest.raises(CorefloopError, match=r"\.conllu"):
        check_output(tmp_path / "a.xlsx")


def test_a_failed_write_leaves_the_old_file_alone(save, tmp_path):
    path = save("a.conll", "old")
    with pytest.raises(CorefloopError, match="surrogate"):
        write_documents([Document("a", (("\ud83d",),))], path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
