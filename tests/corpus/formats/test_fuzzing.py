"""A damaged file is read or refused with a message, and what is read can be written.

COREFLOOP_FUZZ_EXAMPLES sets how many damaged copies of each sample are tried.
"""

import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefloop.common.errors import CorefloopError
from corefloop.corpus.formats import read_documents, write_documents
from corpus.formats.format_samples import (
    LABELLED,
    MAIL,
    PIECES,
    RAW,
    RECORD,
    TASK,
    TEXT,
    pdf_file,
    word_file,
)

fuzzing = settings(max_examples=int(os.environ.get("COREFLOOP_FUZZ_EXAMPLES", 40)))
SAMPLES = {name: text.encode() for name, text in (LABELLED | RAW).items()}
SAMPLES |= {"rent.docx": word_file(TEXT), "rent.pdf": pdf_file(TEXT)}
SAMPLES |= {"rent.eml": MAIL.encode()}
MARKS = [*'\t\n #()[]{}|_-*\\,;:."019²', "->", "\n\n", "[1/2]", "9" * 5000, "[" * 2000, "\0", ""]
INSERTS = st.sampled_from([mark.encode() for mark in MARKS]) | st.binary(max_size=3)
VALUES = st.sampled_from([None, True, -1, 3, 10**20, 1.5, "", "a", "\ud800", [], {}, [[]], [0, 1]])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("damaged")
    (folder / "brat.txt").write_text(TEXT, "utf-8")
    return folder


def read_or_refuse(path, content, ending):
    path.write_bytes(content)
    reading = read_documents([path], skip_bad=True)
    assert reading.documents or reading.problems
    assert all(problem.startswith(str(path)) for problem in reading.problems)
    try:
        write_documents(reading.documents, path.with_name(f"out{ending}"))
    except CorefloopError as error:
        assert "surrogate" in str(error)


ENDINGS = st.sampled_from([".jsonl", ".conll", ".conllu", ".tsv", ".csv", ".html"])


@pytest.mark.parametrize("name", SAMPLES)
@fuzzing
@given(st.randoms(use_true_random=True), st.lists(INSERTS, min_size=1, max_size=3), ENDINGS)
def test_damaged_bytes_never_crash(folder, name, random, inserts, ending):
    content = SAMPLES[name]
    for insert in inserts:
        at = random.randint(0, len(content))
        content = content[:at] + insert + content[at + random.choice([0, 0, 1, 1, 4, 30]) :]
    read_or_refuse(folder / name, content, ending)


def slots(value):
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], list | dict):
            yield from slots(value[key])


FULL_RECORD = {
    **RECORD,
    "speakers": [["Ann"] * 9],
    "confirmed_clusters": RECORD["clusters"][:1],
    "text": TEXT,
    "offsets": [[at, at + 1] for at in range(9)],
}


@pytest.mark.parametrize("record", [FULL_RECORD, PIECES, TASK], ids=["words", "pieces", "task"])
@fuzzing
@given(st.randoms(use_true_random=True), VALUES, ENDINGS)
def test_wrong_json_values_never_crash(folder, record, random, value, ending):
    record = json.loads(json.dumps(record))
    container, key = random.choice(list(slots(record)))
    container[key] = value
    read_or_refuse(folder / "a.jsonl", json.dumps(record).encode(), ending)
