"""The sandbox's etcd."""

import re
from pathlib import Path

from caulk.kube.certificates import Authority, issue_peer
from caulk.kube.errors import ApiError
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.loopback import HOST, LoopbackServer, on_free_port
from caulk.sandbox.workspace import Workspace


class Etcd:
    """Runs etcd under its own authority, so that no client of the API server is trusted by etcd."""

    def __init__(self, workspace: Workspace, executable: Path) -> None:
        self._workspace = workspace
        self._executable = executable
        authority = Authority("caulk sandbox etcd")
        # etcd's JSON gateway is its own client, and shows the serving certificate.
        identity = issue_peer(authority, HOST)
        self._trusted = workspace.write("etcd-ca.crt", authority.certificate)
        self._certificate = workspace.write("etcd.crt", identity.certificate)
        self._key = workspace.write("etcd.key", identity.key)
        self._tls = authority.trust()
        identity.load_into(self._tls)
        self.endpoint = on_free_port(self._start)

    @property
    def api_server_flags(self) -> list[str]:
        return [
            f"--etcd-servers={self.endpoint.url}",
            f"--etcd-cafile={self._trusted}",
            f"--etcd-certfile={self._certificate}",
            f"--etcd-keyfile={self._key}",
        ]

    @property
    def reports_progress(self) -> bool:
        """Whether this etcd supports the progress requests that streaming lists need."""
        said = self.endpoint.call("GET", "/version")["etcdserver"]
        version = tuple(map(int, re.findall(r"\d+", said)[:3]))
        return version >= (3, 5, 13) or (3, 4, 31) <= version < (3, 5)

    def compact(self) -> int:
        status = self.endpoint.call("POST", "/v3/maintenance/status", {})
        revision = int(status["header"]["revision"])
        try:
            self.endpoint.call("POST", "/v3/kv/compaction", {"revision": revision})
        except ApiError as error:
            if "has been compacted" not in error.message:
                raise
        return revision

    def _start(self, port: int) -> LoopbackServer:
        endpoint = LoopbackServer(port, self._tls)
        peers = f"https://{HOST}:0"  # etcd has no peers here, but must listen for them.
        flags = [
            f"--data-dir={self._workspace.directory / 'etcd'}",
            f"--listen-client-urls={endpoint.url}",
            f"--advertise-client-urls={endpoint.url}",
            f"--listen-peer-urls={peers}",
            f"--initial-advertise-peer-urls={peers}",
            f"--initial-cluster=default={peers}",
            # etcd must elect itself before it serves. Faster heartbeats would cost idle CPU.
            "--heartbeat-interval=50",
            "--election-timeout=250",
            *self._if_known("--unsafe-no-fsync"),
        ]
        for side in ("", "peer-"):
            flags += [
                f"--{side}client-cert-auth",
                f"--{side}trusted-ca-file={self._trusted}",
                f"--{side}cert-file={self._certificate}",
                f"--{side}key-file={self._key}",
            ]
        program = self._workspace.start(self._executable, flags)
        program.wait_until(lambda: endpoint.answers("/health"))
        return endpoint

    def _if_known(self, flag: str) -> list[str]:
        try:
            self._workspace.run(self._executable, [flag, "--version"], input="", timeout=60)
        except SandboxError:
            return []
        return [flag]
