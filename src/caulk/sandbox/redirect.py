"""Leads the other Kubernetes clients of this process, and of those it starts, to a sandbox."""

import errno
import functools
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from caulk.kube.errors import UsageError
from caulk.kube.login import kubeconfig as login
from caulk.sandbox import environment, kubeconfigs
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.loopback import HOST
from caulk.sandbox.workspace import Workspace

_DEFAULT = "~/.kube/config"
_UNREACHABLE_URL = f"https://{HOST}:0"
"""An address that refuses connections. With none, kubectl tries the pod's cluster or port 8080."""
_SPAWNING = frozenset({"subprocess.Popen", "os.system", "os.posix_spawn"})

# These modules copy KUBECONFIG into a constant when they are imported.
_OFFICIAL_CLIENTS = (
    "kubernetes.config",
    "kubernetes.config.kube_config",
    "kubernetes_asyncio.config",
    "kubernetes_asyncio.config.kube_config",
)

_in_force: list["_Files"] = []


class Redirect:
    """A kubeconfig whose path is known before its control plane starts.

    The control plane starts at `start`, or earlier if a client needs it: a module may make one
    while it is imported. `close` removes the kubeconfig, and leaves the control plane to `starter`.
    """

    def __init__(self, starter: Callable[[], ControlPlane]) -> None:
        self._starter = starter
        self._control_plane: ControlPlane | None = None
        self._awaiting_client = False
        self.read_early = False
        """Whether the control plane was started because Python code read the kubeconfig."""
        self._workspace = Workspace()
        self._kubeconfig = self._write(kubeconfigs.kubeconfig(_UNREACHABLE_URL, b"", "none"))

    def close(self) -> None:
        self._workspace.close()

    def start(self) -> ControlPlane:
        """Starts the control plane, unless that has been done, and leads clients to it."""
        # Starting the control plane opens files and starts programs, which must not start it again.
        self._awaiting_client = False
        self._control_plane = self._control_plane or self._starter()
        self.lead_to(self._control_plane)
        return self._control_plane

    def lead_to(self, control_plane: ControlPlane, namespace: str = "default") -> None:
        """Makes clients that are created from now on connect to this control plane as its admin."""
        url, authority = control_plane.url, control_plane.authority.certificate
        self._write(kubeconfigs.kubeconfig(url, authority, control_plane.token, namespace))

    @contextmanager
    def applied(self, *, start_on_use: bool) -> Iterator[None]:
        """Changes the process's environment for as long as the block lasts.

        With `start_on_use`, the control plane starts when the kubeconfig is read, or when any
        program is started, since that program might read it.
        """
        if any(each.on_use == self._on_use for each in _in_force):
            yield
            return
        self._awaiting_client = start_on_use and not self._control_plane
        files = _Files(self._kubeconfig, self._on_use)
        home = environment.link_home(self._workspace.directory / "home", self._kubeconfig)
        try:
            with _environment(environment.variables(os.environ, self._kubeconfig, home)):
                _install_audit_hook()
                _in_force.append(files)
                try:
                    yield
                finally:
                    _in_force.remove(files)
        finally:
            environment.keep_new_files(home)

    def _on_use(self, read: bool) -> None:
        if self._awaiting_client:
            self.read_early = read
            self.start()

    def _write(self, content: bytes) -> Path:
        return self._workspace.write("kubeconfig", content)


class _Files:
    """What happens when Python code opens a file that would configure a client."""

    def __init__(self, kubeconfig: Path, on_use: Callable[[bool], None]) -> None:
        self.on_use = on_use
        listed = [*os.environ.get("KUBECONFIG", "").split(os.pathsep), _DEFAULT]
        # Unlike pathlib's, these functions do not raise for a missing home or a closed folder.
        users = [*map(Path, filter(os.path.isfile, map(os.path.expanduser, listed)))]
        token = login.SERVICE_ACCOUNT / "token"
        self._users = {path.resolve() for path in users}
        self._kubeconfig, self._token = kubeconfig.resolve(), token
        self._names = {path.name for path in (*users, *self._users, kubeconfig, token)} | {"config"}

    def opening(self, name: str) -> None:
        if name.rpartition(os.sep)[2] not in self._names:
            return
        path = Path(os.path.realpath(name))
        if path == self._kubeconfig:
            self.on_use(True)
        elif path in self._users:
            raise UsageError(
                f"{name} is your own kubeconfig, and would lead out of the sandbox: "
                "name no file, or the one in KUBECONFIG"
            )
        elif path == self._token.resolve():
            # lightkube and pykube prefer a pod's token to KUBECONFIG, unless it is absent.
            raise FileNotFoundError(errno.ENOENT, "the sandbox hides the pod's token", name)


@functools.cache
def _install_audit_hook() -> None:
    """Installs the hook only once, because an audit hook cannot be removed."""

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and _in_force and not isinstance(arguments[0], int):
            _in_force[-1].opening(os.fsdecode(arguments[0]))
        elif event in _SPAWNING and _in_force:
            _in_force[-1].on_use(False)

    sys.addaudithook(audit)


@contextmanager
def _environment(wanted: dict[str, str]) -> Iterator[None]:
    """Afterwards, a variable that the block has set for itself keeps its new value."""
    before = dict(os.environ)
    changed = [name for name in {*before, *wanted} if before.get(name) != wanted.get(name)]
    _assign({name: wanted.get(name) for name in changed})
    try:
        yield
    finally:
        untouched = [name for name in changed if os.environ.get(name) == wanted.get(name)]
        _assign({name: before.get(name) for name in untouched})


def _assign(values: dict[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
    for module in filter(None, map(sys.modules.get, _OFFICIAL_CLIENTS)):
        vars(module)["KUBE_CONFIG_DEFAULT_LOCATION"] = os.environ.get("KUBECONFIG", _DEFAULT)
