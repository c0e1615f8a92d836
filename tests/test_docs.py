"""The manual names only pages, commands, options and settings that exist, and stays short."""

import re
import shlex

import pytest
from typer.main import get_command

from corefloop.common.settings import Settings
from corefloop_cli.main import app
from corefloop_pipelines.settings.experiment import WorkspaceSettings
from helpers import CHECKOUT

DOCS = sorted((CHECKOUT / "docs").glob("*.md"))
MANUAL = [CHECKOUT / "README.md", *DOCS]
each_page = pytest.mark.parametrize(
    "page", [*MANUAL, CHECKOUT / "CHANGELOG.md"], ids=lambda page: page.name
)


def anchors(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_manual_has_at_most_16_pages_and_21000_words():
    assert len(DOCS) <= 16
    assert sum(len(page.read_text().split()) for page in MANUAL) <= 21_000


@each_page
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@each_page
def test_every_command_and_option_exists(page):
    text = page.read_text().replace("\\\n", " ")
    lines = re.findall(r"`corefloop ([a-z][^`]*)`", text)
    for block in re.findall(r"```sh\n(.*?)```", text, re.DOTALL):
        lines += re.findall(r"^(?:\w+=\w+ )?corefloop (.*)", block, re.MULTILINE)
    for line in lines:
        command, words = get_command(app), shlex.split(line, comments=True)
        while words and hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        options = {name for parameter in command.params for name in parameter.opts}
        assert {word for word in words if re.match("--?[a-z]", word)} <= options, line


def test_every_setting_is_on_the_page_of_settings():
    def names(section, prefix=""):
        for name, field in section.model_fields.items():
            if isinstance(field.default, Settings):
                is_heading = name in ("model", "service")
                yield from names(type(field.default), "" if is_heading else f"{name}.")
            else:
                yield prefix + name

    text = (CHECKOUT / "docs/settings.md").read_text()
    assert [n for n in names(WorkspaceSettings) if not re.search(rf"[`.]{n}`", text)] == []
