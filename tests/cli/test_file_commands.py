import csv
import json
import subprocess
import sys

import pytest

from corpus.formats.format_samples import CONLL, CONLLU
from helpers import in_this_process


@pytest.fixture
def corefloop(monkeypatch, tmp_path):
    """Runs the command in a folder that holds rent.conll. Gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rent.conll").write_text(CONLL, "utf-8")

    def run(*arguments):
        result = in_this_process(*arguments)
        return result.returncode, result.stdout, result.stderr

    return run


def table(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"))


def test_a_converted_file_has_the_same_counts_and_a_perfect_score(corefloop):
    assert corefloop("convert", "rent.conll", "-o", "out/rent.tsv")[0] == 0
    counts = json.loads(corefloop("stats", "out", "--json")[1])
    assert counts == {"documents": 1, "tokens": 9, "mentions": 4, "entities": 2}
    assert corefloop("score", "rent.conll", "out")[1].split()[-3:] == ["CoNLL", "F1", "100.00"]


def test_convert_writes_nothing_unless_told_to_skip_bad_files(corefloop, tmp_path):
    (tmp_path / "bad.conllu").write_text(CONLLU.replace("Entity=e2)|", ""), "utf-8")
    arguments = "convert", "rent.conll", "bad.conllu", "-o", "out.jsonl"
    status, _, errors = corefloop(*arguments)
    assert (status, (tmp_path / "out.jsonl").exists()) == (1, False)
    assert "bad.conllu, line 5" in errors
    status, output, errors = corefloop(*arguments, "--skip-bad")
    assert (status, output) == (0, "Wrote 1 document to out.jsonl\n")
    assert errors.startswith("Skipped: bad.conllu, line 5")


def test_convert_checks_the_output_before_reading(corefloop):
    assert "Cannot tell which format" in corefloop("convert", "missing", "-o", "out.xml")[2]


def test_convert_does_not_overwrite_its_input(corefloop, tmp_path):
    assert corefloop("convert", ".", "-o", "rent.conll")[0] == 1
    assert (tmp_path / "rent.conll").read_text("utf-8") == CONLL


def test_singletons_can_be_dropped(corefloop, tmp_path):
    (tmp_path / "more.conll").write_text(CONLL.replace("late\t-", "late\t(9)"), "utf-8")
    arguments = "score", "rent.conll", "more.conll", "--json"
    assert json.loads(corefloop(*arguments)[1])["conll_f1"] < 100
    assert json.loads(corefloop(*arguments, "--singletons", "drop")[1])["conll_f1"] == 100


def test_score_refuses_other_tokens(corefloop, tmp_path):
    (tmp_path / "other.conll").write_text(CONLL.replace("paid", "owed"), "utf-8")
    status, output, errors = corefloop("score", "rent.conll", "other.conll", "--json")
    assert (status, output) == (1, "")
    assert "'paid' at token 1" in errors


def test_stats_gives_the_published_counts(corefloop, test_data):
    for row in table(test_data / "formats/expected.tsv"):
        name = row.pop("file")
        counts = json.loads(corefloop("stats", test_data / "formats" / name, "--json")[1])
        assert counts == {key: int(count) for key, count in row.items()}, name


def test_score_agrees_with_the_reference_scorer(corefloop, test_data):
    for row in table(test_data / "scorer-cases/expected.tsv"):
        files = [test_data / "scorer-cases" / row.pop(side) for side in ("key", "response")]
        scores = json.loads(corefloop("score", *files, "--json")[1])
        for column, expected in row.items():
            metric, part = column.split("_")
            assert scores[metric][part] == pytest.approx(float(expected), abs=1e-4), (files, column)


def test_importing_the_commands_loads_nothing_heavy():
    script = "import sys, corefloop_cli.commands.files; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"spacy", "pypdfium2", "scipy", "numpy", "torch"} & set(loaded)
