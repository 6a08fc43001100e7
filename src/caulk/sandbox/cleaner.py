"""A script that outlives its parent just long enough to clean up after it.

It leads the process group that the sandbox's programs join. Linux's parent-death signal would
not do: it fires when the starting *thread* ends, and it cannot remove a folder.

Usage: cleaner.py PARENT_PID FOLDER, with a pipe from the parent as standard input.
"""

import os
import select
import shutil
import signal
import sys
import time


def main(parent: int, folder: str) -> None:
    for ignored in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(ignored, signal.SIG_IGN)

    # The pipe ends with the parent, unless a fork of the parent still holds it.
    while os.getppid() == parent and not select.select([sys.stdin], [], [], 1)[0]:
        pass

    # A leader cannot leave its group, so a child does, and is left to finish the work.
    group = os.getpid()
    if os.fork():
        os.wait()
        return
    os.setsid()
    os.killpg(group, signal.SIGKILL)
    for _ in range(50):  # a dying program may yet write one more file
        try:
            shutil.rmtree(folder)
        except OSError:
            time.sleep(0.1)
        if not os.access(folder, os.F_OK):
            return


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
