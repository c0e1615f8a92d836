"""What a release offered keeps working. Its lists are never edited, only added to."""

import ast
import inspect
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from released.list_interface import find, surface

pytestmark = pytest.mark.filterwarnings("ignore:corefloop. :DeprecationWarning")
RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/names.txt"))
EACH_RELEASE = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def problem(line):
    module, name, arguments = re.fullmatch(r"([\w.]+):?([\w.]*)(.*)", line).groups()
    try:
        package, _, last = module.rpartition(".")
        exec(f"from {package} import {last}" if package else f"import {last}", {})
        found = find(import_module(module), name) if name else import_module(module)
        for positional, named in released_calls(arguments) if arguments else ():
            bound = inspect.signature(found).bind(*positional, **named).arguments
            assert all(bound.get(one, one) == one for one in positional), "the order changed"
    except (ImportError, AttributeError, TypeError, AssertionError) as error:
        return f"{line}: {error}"
    return None


def released_calls(signature):
    """The shortest call, the longest by position, and the longest by name."""
    parsed = ast.parse(f"def released{signature}: pass").body[0].args
    unnamed, either = [a.arg for a in parsed.posonlyargs], [a.arg for a in parsed.args]
    keywords = {a.arg: a.arg for a in parsed.kwonlyargs}
    needed = {n: n for n, default in zip(keywords, parsed.kw_defaults, strict=True) if not default}
    yield (unnamed + either)[: len(unnamed + either) - len(parsed.defaults)], needed
    yield unnamed + either, keywords
    yield unnamed, {name: name for name in either} | keywords


@EACH_RELEASE
def test_every_name_is_at_its_path_and_takes_its_arguments(release):
    lines = (release / "names.txt").read_text().splitlines()
    assert list(filter(None, map(problem, lines))) == []


@pytest.mark.parametrize(
    "line",
    [
        "corefloop.gone",
        "corefloop.annotation.decoding:gone",
        "corefloop.annotation.decoding:decode(scores, gone=...)",
        "corefloop.annotation.decoding:decode(constraints, scores)",
        "corefloop.annotation.decoding:decode(scores=...)",
    ],
)
def test_a_break_would_be_noticed(line):
    assert problem(line)


@EACH_RELEASE
def test_every_command_flag_route_field_and_setting_is_there(release):
    assert set((release / "surface.txt").read_text().splitlines()) - set(surface()) == set()


def test_an_old_name_gives_the_same_object_and_warns_at_the_callers_line():
    script = """
from corefloop_pipelines.upkeep import idleness
from corefloop_pipelines.workspace import Workspace
from corefloop_pipelines.workspace import folder, locks
assert idleness is locks and Workspace is folder.Workspace
"""
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert said.returncode == 0, said.stderr
    assert "<string>:2: DeprecationWarning: corefloop: corefloop_pipelines.upkeep is" in said.stderr
    assert "Use corefloop_pipelines.workspace.folder:Workspace." in said.stderr
