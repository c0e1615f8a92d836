"""With this folder on PYTHONPATH, a command and the servers it starts use the rule model."""

import gc
import sys
from pathlib import Path

from corefloop.model import resolver

gc.set_threshold(50_000)  # As the command itself does, for quicker imports.
sys.path.append(str(Path(__file__).parents[1]))
resolver.BACK_ENDS["fast"] = "rule_model:RuleModel"
