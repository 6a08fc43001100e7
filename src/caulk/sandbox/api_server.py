"""The sandbox's kube-apiserver."""

import re
import secrets
from collections.abc import Sequence
from pathlib import Path

from caulk.kube.certificates import Authority, private_key
from caulk.sandbox.loopback import HOST, LoopbackServer, on_free_port
from caulk.sandbox.nodes import addresses
from caulk.sandbox.workspace import Workspace


def without_streaming_lists(workspace: Workspace, executable: Path) -> list[str]:
    """The flags that turn streaming lists off, in a version that has them on by default.

    Such a server takes every watch without a `resourceVersion` for one, and if its etcd does not
    report progress, fails it on any kind but the last to have changed.
    """
    usage = workspace.run(executable, ["--help"], input="", timeout=60)
    on = re.search(r"\bWatchList=true\|false \(\w+ - default=true\)", usage)
    return ["--feature-gates=WatchList=false"] if on else []


class ApiServer:
    """The server accepts the admin's token, accounts' tokens and its authority's certificates."""

    def __init__(
        self, workspace: Workspace, executable: Path, flags: Sequence[str], *, nodes: bool = False
    ) -> None:
        self._workspace = workspace
        self._executable = executable
        self.authority = Authority("caulk sandbox")
        self.token = secrets.token_urlsafe(32)
        identity = self.authority.server(HOST, "localhost")
        users = f"{self.token},admin,admin,system:masters\n".encode()
        signing_key = workspace.write("service-accounts.key", private_key())
        # No controller would lift a new node's taint or, without nodes, make default accounts.
        unserved = "TaintNodesByCondition" if nodes else "ServiceAccount"
        services = addresses.SERVICES if nodes else addresses.SERVICES_WITHOUT_NODES
        self._flags = [
            f"--bind-address={HOST}",
            f"--advertise-address={HOST}",
            "--endpoint-reconciler-type=none",  # Endpoints may not name a loopback address
            f"--tls-cert-file={workspace.write('server.crt', identity.certificate)}",
            f"--tls-private-key-file={workspace.write('server.key', identity.key)}",
            f"--client-ca-file={workspace.write('ca.crt', self.authority.certificate)}",
            f"--token-auth-file={workspace.write('tokens.csv', users)}",
            "--anonymous-auth=false",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://kubernetes.default.svc",
            f"--service-account-key-file={signing_key}",
            f"--service-account-signing-key-file={signing_key}",
            f"--service-cluster-ip-range={services}",
            "--allow-privileged=true",
            f"--disable-admission-plugins={unserved}",
            *flags,
        ]
        self.manager_flags = [
            f"--service-account-private-key-file={signing_key}",
            f"--root-ca-file={workspace.directory / 'ca.crt'}",
        ]
        self.endpoint = on_free_port(self._start)

    @property
    def running(self) -> bool:
        program = self._workspace.programs.get(self._executable.name)
        return program is not None and program.running

    def start(self) -> None:
        self._start(self.endpoint.port)

    def stop(self) -> None:
        self._workspace.stop(self._executable.name)

    def _start(self, port: int) -> LoopbackServer:
        endpoint = LoopbackServer(port, self.authority.trust(), self.token)
        program = self._workspace.start(self._executable, [*self._flags, f"--secure-port={port}"])
        program.wait_until(lambda: endpoint.answers("/readyz"))
        program.wait_until(lambda: endpoint.answers("/api/v1/namespaces/default"))
        return endpoint
