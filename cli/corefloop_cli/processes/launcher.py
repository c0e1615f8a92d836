"""Run a module as `python -m` does, but with quicker imports."""

import runpy
import sys

from corefloop.common.garbage import collect_less

if __name__ == "__main__":
    collect_less()
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
