"""A real Kubernetes control plane, private to this process."""

import functools
import shutil
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from caulk.kube.errors import UsageError
from caulk.sandbox import controllers, kubeconfigs, programs
from caulk.sandbox import crds as definitions
from caulk.sandbox.errors import needs_extra
from caulk.sandbox.nodes.nodes import MOST_NODES, Nodes
from caulk.sandbox.workspace import SandboxProgram, Workspace

if TYPE_CHECKING:
    from caulk.kube.certificates import Authority


class ControlPlane:
    """etcd, kube-apiserver, and the controllers that collect garbage and delete namespaces.

    With `nodes`, the scheduler and the workload controllers run too, and pods become ready.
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
        nodes: int = 0,
    ) -> None:
        if type(nodes) is not int or not 0 <= nodes <= MOST_NODES:
            raise UsageError(f"a sandbox has from 0 to {MOST_NODES} nodes, not {nodes!r}")
        self._node_count = nodes
        self._nodes: Nodes | None = None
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
            from caulk.sandbox.nodes.process import KubeletProcess

        scheduler = [controllers.SCHEDULER] if self._node_count else []
        self._paths = programs.find_all("etcd", "kube-apiserver", controllers.MANAGER, *scheduler)
        self._installed: dict[str, tuple[str, int]] = {}
        workspace = self._open_workspace = Workspace(self._variables)
        try:
            self._etcd = Etcd(workspace, self._paths["etcd"])
            server, flags = self._paths["kube-apiserver"], self._etcd.api_server_flags
            if not self._etcd.reports_progress:
                flags += without_streaming_lists(workspace, server)
            self._kubelet = KubeletProcess(workspace) if self._node_count else None
            if self._kubelet:
                flags += self._kubelet.api_server_flags
            flags += self._api_server_flags
            self._server = ApiServer(workspace, server, flags, nodes=bool(self._kubelet))
            self.directory = workspace.directory
            self.url = self._server.endpoint.url
            self.authority = self._server.authority
            self.token = self._server.token
            self.kubeconfig = self._write_kubeconfig("kubeconfig", self.token, "default")
            self._apply(self._first_crds)
            self._start_clients()
            if self._kubelet:
                busy = functools.partial(controllers.are_busy, workspace)
                self._nodes = Nodes(self._server.endpoint, self._kubelet, self._node_count, busy)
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

    @property
    def nodes(self) -> Nodes:
        """The simulated nodes, and the rules by which pods behave on them."""
        if not (self._workspace and self._nodes):
            raise UsageError("this control plane has no nodes: make it with ControlPlane(nodes=3)")
        return self._nodes

    def check(self) -> None:
        """Raises, with its last output, if a program has died."""
        for program in self._workspace.programs.values():
            program.check()

    def install(self, crds: Sequence[definitions.Crd]) -> None:
        """Applies CRDs, and returns when they are served and garbage collection knows them."""
        if self._apply(crds):
            self._forget_kinds()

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
        # Its clients are stopped too, or they would be backing off when the server returns.
        for name in (controllers.MANAGER, controllers.SCHEDULER, controllers.KUBELET):
            self._workspace.stop(name)
        self._server.stop()

    def start_api_server(self) -> None:
        """Starts the API server again on the same port with the same data, unless it is running."""
        if not self._server.running:
            self._server.start()
            self._start_clients()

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

    def _apply(self, crds: Sequence[definitions.Crd]) -> bool:
        """Returns when the CRDs are served, and tells whether any was new or has changed."""
        return self._take_up(crds, definitions.apply(self._server.endpoint, crds))

    def _wait_for_crds(self) -> None:
        crds = definitions.existing(self._server.endpoint)
        if self._take_up(crds, definitions.versions_of(crds)):
            self._forget_kinds()

    def _forget_kinds(self) -> None:
        # The manager is restarted, because a running one notices new kinds only every 30 s.
        controllers.wait_for_manager(self._start_manager())
        # kubectl's cache of the served kinds is now out of date.
        shutil.rmtree(self.directory / "cache", ignore_errors=True)

    def _take_up(
        self, crds: Sequence[definitions.Crd], applied: Mapping[str, tuple[str, int]]
    ) -> bool:
        if applied.items() <= self._installed.items():
            return False
        definitions.wait_until_served(self._server.endpoint, crds)
        self._installed |= applied
        return True

    def _start_clients(self) -> None:
        """Starts the programs that call the API server, side by side."""
        manager = self._start_manager()
        if self._kubelet:
            scheduler = self._paths[controllers.SCHEDULER]
            controllers.start_scheduler(self._workspace, scheduler, self.kubeconfig)
            self._kubelet.start()
        controllers.wait_for_manager(manager)
        self.check()

    def _start_manager(self) -> SandboxProgram:
        flags = controllers.manager_flags(self.kubeconfig, nodes=bool(self._kubelet))
        if self._kubelet:
            flags += self._server.manager_flags
        return self._workspace.start(self._paths[controllers.MANAGER], flags)


def nodes_of(control_plane: ControlPlane) -> Nodes | None:
    """For the rest of caulk, which works with nodes and without."""
    return control_plane._nodes  # noqa: SLF001


def wait_for_crds(plane: ControlPlane) -> None:
    """Does for the CRDs that others have created what `install` does after applying its own."""
    plane._wait_for_crds()  # noqa: SLF001 (this is not public)
