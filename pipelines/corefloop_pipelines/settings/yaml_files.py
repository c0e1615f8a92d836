"""Reading a settings file."""

from pathlib import Path
from typing import Any

import yaml

from corefloop.common.errors import CorefloopError
from corefloop.corpus.formats import read_text

RECOMMENDED, PAPER = "recommended", "paper"  # What a file's `defaults` may be.


def read_yaml(path: Path) -> dict[str, Any]:
    """A settings file's values. An empty file has none."""
    try:
        values = yaml.safe_load(read_text(path))
    except yaml.YAMLError as error:
        raise CorefloopError(f"{path} is not valid YAML: {error}\nCorrect it.") from None
    if not isinstance(values, dict | None):
        raise CorefloopError(f"{path} must hold `name: value` lines. Correct it.")
    return values or {}
