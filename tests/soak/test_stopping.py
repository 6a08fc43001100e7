import os
import signal
import subprocess
import sys

from caulk.soak.stopping import Stop

ON_A_TERMINAL = """
import fcntl, signal, sys, termios, time
from caulk.soak.stopping import Stop
signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may be run under nohup
fcntl.ioctl(1, termios.TIOCSCTTY)
with Stop() as stop:
    print("ready", flush=True)
    while not stop.asked:
        time.sleep(0.01)
    print("progress", file=sys.stderr, flush=True)
    print("the report", flush=True)
sys.exit(3)
"""


def test_a_terminal_that_hangs_up_stops_the_work_but_not_the_reporting():
    ours, theirs = os.openpty()
    command = [sys.executable, "-c", ON_A_TERMINAL]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, start_new_session=True) as process:
        os.close(theirs)
        with open(ours, "rb") as terminal:  # noqa: PTH123
            assert terminal.readline() == b"ready\r\n"
    assert process.returncode == 3


def test_a_hangup_stays_ignored_under_nohup():
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        with Stop() as stop:
            signal.raise_signal(signal.SIGHUP)
    finally:
        signal.signal(signal.SIGHUP, before)
    assert not stop.asked
