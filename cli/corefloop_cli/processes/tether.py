"""Run a command for as long as standard input stays open, then end it and all it started.

The parent holds the other end of that pipe, which closes however the parent dies, even by SIGKILL.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

_GRACE_SECONDS = 5


def main(command: list[str]) -> int:
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    orphaned = threading.Thread(target=os.read, args=(0, 1), daemon=True)
    orphaned.start()
    family: set[psutil.Process] = set()
    while True:  # Noted as they appear: a process whose parent has died is no longer a descendant.
        family = {p for p in family if p.is_running()} | {
            *psutil.Process().children(recursive=True)
        }
        if child.poll() is not None or not orphaned.is_alive():
            break
        orphaned.join(1)
    for end in (psutil.Process.terminate, psutil.Process.kill):
        for process in family:
            with suppress(psutil.NoSuchProcess):
                end(process)
        family = set(psutil.wait_procs(family, _GRACE_SECONDS)[1])
    return child.returncode or 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
