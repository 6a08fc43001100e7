"""Starts the simulated kubelet as a process of its own, and talks to it."""

import secrets
import sys
from pathlib import Path
from typing import Any

from caulk.kube.certificates import Authority
from caulk.sandbox.controllers import KUBELET
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.loopback import HOST, LoopbackServer, free_port, on_free_port
from caulk.sandbox.nodes.config import KubeletConfig
from caulk.sandbox.nodes.rules import PodRule
from caulk.sandbox.workspace import Workspace


class KubeletProcess:
    """The simulated kubelet's process.

    It has a certificate authority of its own, so that it trusts the API server but not the API
    server's clients.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.authority = Authority("caulk sandbox kubelet")
        identity = self.authority.server(HOST)
        self.config = KubeletConfig(
            kubeconfig=str(workspace.directory / "kubeconfig"),
            authority=str(workspace.write("kubelet-ca.crt", self.authority.certificate)),
            certificate=str(workspace.write("kubelet.crt", identity.certificate)),
            key=str(workspace.write("kubelet.key", identity.key)),
            port=0,
            control_port=0,
            secret=secrets.token_urlsafe(32),
            rules=[],
        )
        client = self.authority.client("kube-apiserver")
        certificate = workspace.write("kubelet-client.crt", client.certificate)
        self.api_server_flags = [
            f"--kubelet-certificate-authority={self.config.authority}",
            f"--kubelet-client-certificate={certificate}",
            f"--kubelet-client-key={workspace.write('kubelet-client.key', client.key)}",
            "--kubelet-preferred-address-types=InternalIP",
        ]

    def start(self) -> None:
        """Starts it on the ports that it had before, if it has run before."""
        if self.config.port:
            self._start()
        else:
            on_free_port(self._start_on)

    def url(self, action: str) -> str:
        return self._control.url + self._path(action)

    def ask(self, action: str, body: object = None) -> Any:
        if KUBELET not in self._workspace.programs:
            raise SandboxError("the kubelet is not running, since the API server has been stopped")
        for program in self._workspace.programs.values():
            program.check()
        return self._control.call("POST", self._path(action), body)

    def follow(self, rules: list[PodRule]) -> None:
        self.config.rules = rules
        self._write_config()
        if KUBELET in self._workspace.programs:
            self.ask("reload")

    def _start_on(self, port: int) -> None:
        self.config.port, self.config.control_port = port, free_port()
        self._control = LoopbackServer(self.config.control_port, self.authority.trust())
        self._start()

    def _start(self) -> None:
        # With -P, no file in the current folder can stand in for a module.
        arguments = ["-P", "-m", "caulk.sandbox.nodes.kubelet", str(self._write_config())]
        program = self._workspace.start(Path(sys.executable), arguments, name=KUBELET)
        program.wait_until(lambda: self._control.answers(self._path("health")))

    def _write_config(self) -> Path:
        return self._workspace.write("kubelet.json", self.config.encode())

    def _path(self, action: str) -> str:
        return f"/{self.config.secret}/{action}"
