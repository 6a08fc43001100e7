import os
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from caulk.sandbox.errors import SandboxError
from caulk.sandbox.workspace import Workspace
from tests.sandbox.support import eventually, processes_naming

PYTHON = Path(sys.executable)

PARENT = """
import os, signal, sys, threading
from pathlib import Path
from caulk.sandbox.workspace import Workspace

def start():
    global workspace, program
    workspace = Workspace()
    flags = ["-c", "import signal; signal.pause()", str(workspace.directory)]
    program = workspace.start(Path(sys.executable), flags)

thread = threading.Thread(target=start)
thread.start()
thread.join()
if "fork" in sys.argv and not os.fork():
    sys.stdin.read()
    os._exit(0)
signal.signal(signal.SIGINT, lambda *_: print(os.getpgid(program.pid) != os.getpgrp(), flush=True))
print(workspace.directory, flush=True)
sys.stdin.read()
program.check()
workspace.close()
"""


def parent(*arguments: str) -> subprocess.Popen[str]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [PYTHON, "-c", PARENT, *arguments]
    return subprocess.Popen(command, **pipes, text=True, start_new_session=True)


@pytest.mark.parametrize("arguments", [(), ("fork",)], ids=["alone", "survived by a fork"])
def test_nothing_outlives_a_killed_parent(arguments):
    with parent(*arguments) as process:
        folder = Path(process.stdout.readline().strip())
        eventually(lambda: len(processes_naming(folder)) == 2)  # the program and the cleaner
        process.kill()
        eventually(lambda: not folder.exists() and not processes_naming(folder))


def test_ctrl_c_reaches_only_the_parent():
    with parent() as process:
        folder = Path(process.stdout.readline().strip())
        os.killpg(process.pid, signal.SIGINT)
        assert process.stdout.readline() == "True\n"
    assert process.returncode == 0
    assert not folder.exists()
    assert not processes_naming(folder)


def test_a_command_that_hangs_is_ended():
    with closing(Workspace()) as workspace:
        marker = str(workspace.directory / "hanging")
        with pytest.raises(SandboxError, match=r"did not end within 0\.1 s"):
            workspace.run(PYTHON, ["-c", "import signal; signal.pause()", marker], "", timeout=0.1)
        assert not processes_naming(marker)


def test_a_file_that_is_no_program_is_named(tmp_path):
    (tmp_path / "etcd").touch(mode=0o700)
    complaint = r"cannot run .*etcd: Exec format error"
    with closing(Workspace()) as workspace, pytest.raises(SandboxError, match=complaint):
        workspace.start(tmp_path / "etcd", [])
