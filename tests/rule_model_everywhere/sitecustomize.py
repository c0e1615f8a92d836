"""With this folder on PYTHONPATH, a command and the servers it starts use the rule model."""

import sys
from pathlib import Path

from corefloop.model import resolver

sys.path.append(str(Path(__file__).parents[1]))
resolver.BACK_ENDS["fast"] = "rule_model:RuleModel"
