"""What a control plane tells its kubelet, in a file that the kubelet reads again when asked."""

import json
from pathlib import Path

import msgspec

from caulk.sandbox.nodes.rules import PodRule


class KubeletConfig(msgspec.Struct, kw_only=True):
    kubeconfig: str
    authority: str
    """The file with the certificate that has signed the API server's client certificate."""
    certificate: str
    key: str
    port: int
    """Where the API server asks for logs, exec and port-forward."""
    control_port: int
    secret: str
    """The first segment of every path on the control port."""
    rules: list[PodRule]

    def encode(self) -> bytes:
        # Unlike msgspec, the standard library can write and read an infinite time.
        return json.dumps(msgspec.to_builtins(self)).encode()

    @staticmethod
    def read(path: Path) -> "KubeletConfig":
        return msgspec.convert(json.loads(path.read_bytes()), KubeletConfig, str_keys=True)
