"""A real Kubernetes control plane, private to this process."""

import shutil
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from caulk.kube.errors import UsageError
from caulk.sandbox import crds as definitions
from caulk.sandbox import kubeconfigs, programs
from caulk.sandbox.errors import needs_extra
from caulk.sandbox.workspace import Workspace

if TYPE_CHECKING:
    from caulk.kube.certificates import Authority

_MANAGER = "kube-controller-manager"


class ControlPlane:
    """etcd, kube-apiserver, and the controllers that collect garbage and delete namespaces.

    Use it in a `with` block. Every method blocks until its work is done.
    """

    directory: Path
    """The folder for keys, data and each program's log. It is removed at the end."""
    url: str
    authority: "Authority"
    """The authority that signed the server's certificate, and whose clients the server accepts."""
    token: str
    """The admin's bearer token."""
    kubeconfig: Path
    """The admin's kubeconfig."""

    def __init__(
        self,
        *,
        crds: Sequence[definitions.Crd] = (),
        api_server_flags: Sequence[str] = (),
        variables: Mapping[str, str] | None = None,
    ) -> None:
        self._first_crds = crds
        self._variables = variables
        self._api_server_flags = api_server_flags
        self._open_workspace: Workspace | None = None

    def __enter__(self) -> Self:
        if self._open_workspace:
            raise UsageError("this control plane is running already")
        with needs_extra():
            from caulk.sandbox.api_server import ApiServer, without_streaming_lists
            from caulk.sandbox.etcd import Etcd

        self._paths = programs.find_all("etcd", "kube-apiserver", _MANAGER)
        self._installed: dict[str, tuple[str, int]] = {}
        workspace = self._open_workspace = Workspace(self._variables)
        try:
            self._etcd = Etcd(workspace, self._paths["etcd"])
            server, flags = self._paths["kube-apiserver"], self._etcd.api_server_flags
            if not self._etcd.reports_progress:
                flags += without_streaming_lists(workspace, server)
            self._server = ApiServer(workspace, server, [*flags, *self._api_server_flags])
            self.directory = workspace.directory
            self.url = self._server.endpoint.url
            self.authority = self._server.authority
            self.token = self._server.token
            self.kubeconfig = self._write_kubeconfig("kubeconfig", self.token, "default")
            if self._first_crds:
                self.install(self._first_crds)
            else:
                self._start_manager()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._workspace.close()
        self._open_workspace = None

    @property
    def pids(self) -> dict[str, int]:
        """The process of each program, by the program's name."""
        return {name: program.pid for name, program in self._workspace.programs.items()}

    def check(self) -> None:
        """Raises, with its last output, if a program has died."""
        for program in self._workspace.programs.values():
            program.check()

    def install(self, crds: Sequence[definitions.Crd]) -> None:
        """Applies CRDs, and returns when they are served and garbage collection knows them."""
        applied = definitions.apply(self._server.endpoint, crds)
        if applied.items() <= self._installed.items():
            return
        definitions.wait_until_served(self._server.endpoint, crds)
        # The manager is restarted, because a running one notices new kinds only every 30 s.
        self._start_manager()
        self._installed |= applied
        # kubectl's cache of the served kinds is now out of date.
        shutil.rmtree(self.directory / "cache", ignore_errors=True)

    def token_for(self, service_account: str, namespace: str) -> str:
        """A new token for the account, which is created if absent. The namespace must exist."""
        return kubeconfigs.service_account_token(self._server.endpoint, service_account, namespace)

    def kubeconfig_for(self, service_account: str, namespace: str) -> Path:
        """A kubeconfig with `token_for` that account, and its namespace as the default."""
        token = self.token_for(service_account, namespace)
        return self._write_kubeconfig(f"kubeconfig-{uuid.uuid4()}", token, namespace)

    def kubectl(self, *args: str | Path, input: str | None = None, timeout: float = 120) -> str:
        """Runs kubectl as the admin. Returns its output, or raises with its complaint."""
        arguments = [str(argument) for argument in args]
        return self._workspace.run(programs.find("kubectl"), arguments, input or "", timeout)

    def stop_api_server(self) -> None:
        """Kills the API server, as a crash would."""
        # The manager is stopped too, or it would be backing off when the server returns.
        self._workspace.stop(_MANAGER)
        self._server.stop()

    def start_api_server(self) -> None:
        """Starts the API server again on the same port with the same data, unless it is running."""
        if not self._server.running:
            self._server.start()
            self._start_manager()

    def restart_api_server(self) -> None:
        self.stop_api_server()
        self.start_api_server()

    def compact(self) -> int:
        """Makes etcd forget everything before its current revision, which is returned.

        The API server's watch cache remembers for longer: see `--watch-cache=false`.
        """
        return self._etcd.compact()

    @property
    def _workspace(self) -> Workspace:
        if not self._open_workspace:
            raise UsageError("this control plane is not running: use it in a `with` block")
        return self._open_workspace

    def _write_kubeconfig(self, name: str, token: str, namespace: str) -> Path:
        content = kubeconfigs.kubeconfig(self.url, self.authority.certificate, token, namespace)
        return self._workspace.write(name, content)

    def _start_manager(self) -> None:
        flags = [
            f"--kubeconfig={self.kubeconfig}",
            "--controllers=garbage-collector-controller,namespace-controller",
            "--leader-elect=false",
            "--secure-port=0",
            "--kube-api-qps=500",
            "--kube-api-burst=1000",
        ]
        manager = self._workspace.start(self._paths[_MANAGER], flags)
        # No endpoint tells when the collector has listed every kind.
        manager.wait_until(lambda: "Proceeding to collect garbage" in manager.output())
