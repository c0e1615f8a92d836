"""Active learning for coreference annotation."""

from importlib import import_module

import_module("corefloop_compat.hook").install()  # So that released names keep working.
