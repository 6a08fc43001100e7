"""Moves a process, and all that it then starts, into Linux namespaces that have only loopback.

The control plane has to be inside too, or an operator could have the API server call a webhook
outside for it.
"""

import fcntl
import ipaddress
import multiprocessing
import os
import signal
import socket
import struct
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from caulk.kube.errors import UsageError
from caulk.sandbox import programs
from caulk.sandbox.install import launcher
from caulk.sandbox.nodes.addresses import SERVICES_WITHOUT_NODES
from caulk.sandbox.packages import package_of
from caulk.sandbox.workspace import Workspace

_MARK = "CAULK_PRIVATE_NETWORK"
_FORWARDED = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
_FROM_THE_KERNEL = 0x80
_PARENT_DEATH_SIGNAL = 1
_SET_FLAGS, _SET_ADDRESS, _SET_NETMASK, _UP = 0x8914, 0x8916, 0x891C, 1
_ADVICE = """\
An installed operator needs user, network, PID and mount namespaces of its own. To allow them:
  Ubuntu 24.04 and later:  sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
  Other systems:           sudo sysctl user.max_user_namespaces=15000, and if it exists,
                           kernel.unprivileged_userns_clone=1
  In Docker:               --security-opt seccomp=unconfined --security-opt apparmor=unconfined
                           --security-opt systempaths=unconfined
Or use --apply instead of --install, which runs the operator unconfined."""

_kept: list[Workspace] = []


def enter(*tools: str) -> None:
    """Returns in a new process inside the namespaces. The caller's waits, and then exits as it did.

    No other thread or event loop may be running. The sandbox's programs, and such `tools` as
    ``"helm"``, are fetched first, since there is no network afterwards.
    """
    if sys.platform != "linux":
        raise UsageError("an installed operator runs in Linux namespaces, and this is not Linux")
    programs.find_all("etcd", *package_of("kube-apiserver").programs, *tools)
    if is_inside():
        return
    # Cleaners that run inside die with the rest, so one outside removes every temporary file.
    _kept.append(workspace := Workspace())
    # A download leaves threads behind, and only a process with one thread can unshare.
    _continue_in_child(workspace.close)
    os.environ["TMPDIR"] = tempfile.tempdir = str(workspace.directory)
    try:
        launcher.unshare(launcher.NEWNET | launcher.NEWPID, os.geteuid(), os.getegid())
        _set_up_loopback()
        _continue_in_child()  # This child has the PID 1. When it ends, the kernel kills the rest.
        launcher.mount("proc", "/proc", "proc", launcher.NOSUID | launcher.NODEV | launcher.NOEXEC)
    except OSError as error:
        raise UsageError(
            f"this system forbids namespaces ({error.filename or 'loopback'}: {error.strerror}).\n"
            + _ADVICE
        ) from None
    _continue_in_child()
    os.environ[_MARK] = _network()


@contextmanager
def confined(*tools: str) -> Iterator[Executor]:
    """An executor whose one process has called `enter`, for callers that must stay outside."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _die_with_parent) as worker:
        worker.submit(enter, *tools).result()
        yield worker


def is_inside() -> bool:
    return _MARK in os.environ and os.environ[_MARK] == _network()


def _network() -> str:
    return str(Path("/proc/self/ns/net").readlink())


def _set_up_loopback() -> None:
    def address(ip: ipaddress.IPv4Address | ipaddress.IPv6Address) -> bytes:
        return struct.pack("16sH2x4s16x", b"lo:services", socket.AF_INET, ip.packed)

    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))
        # The whole subnet of a loopback device's address is local.
        fcntl.ioctl(any_socket, _SET_ADDRESS, address(SERVICES_WITHOUT_NODES[1]))
        fcntl.ioctl(any_socket, _SET_NETMASK, address(SERVICES_WITHOUT_NODES.netmask))
    # Container runtimes allow low ports too.
    Path("/proc/sys/net/ipv4/ip_unprivileged_port_start").write_text("0")


def _die_with_parent() -> None:
    launcher.call("prctl", _PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)


def _continue_in_child(finish: Callable[[], None] = lambda: None) -> None:
    """Returns in a child. The parent passes signals on, reaps orphans, and exits as it does."""
    sys.stdout.flush()
    sys.stderr.flush()
    awaited = {*_FORWARDED, signal.SIGCHLD}
    before = signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    if not (child := os.fork()):
        _die_with_parent()
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
        return

    def forward(number: int, _: object = None) -> None:
        with suppress(ProcessLookupError):
            os.kill(child, number)

    # A thread that a download has left may take a signal first. Its handler runs within a second.
    for number in _FORWARDED:
        signal.signal(number, forward)
    while True:
        heard = signal.sigtimedwait(awaited, 1)
        # The terminal sends Ctrl-C to the child as well.
        if heard and heard.si_signo in _FORWARDED:
            if (heard.si_signo, heard.si_code) != (signal.SIGINT, _FROM_THE_KERNEL):
                forward(heard.si_signo)
            continue
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == child:
                finish()
                status = os.waitstatus_to_exitcode(ended[1])
                os._exit(status if status >= 0 else 128 - status)
