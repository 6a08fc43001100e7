"""Looking whether a webhook can be trusted leaves no errors in the operator's log."""

import asyncio
import base64
import socket
import ssl
from types import SimpleNamespace

from caulk.kube.certificates import Authority
from caulk.sandbox.install.readiness import why_not_ready


async def test_webhooks_on_one_port_cost_one_handshake_which_is_completed(tmp_path):
    authority = Authority("webhooks")
    identity = authority.server("hooks.default.svc")
    (pem := tmp_path / "tls.pem").write_bytes(identity.certificate + identity.key)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    bundle = base64.b64encode(authority.certificate).decode()
    service = {"namespace": "default", "name": "hooks", "port": 443}
    hooks = [{"clientConfig": {"caBundle": bundle, "service": service | {"path": p}}} for p in "ab"]

    async def listed(kind):
        found = {"kind": kind.kind, "metadata": {"name": "hooks"}, "webhooks": hooks}
        return [found] if "Webhook" in kind.kind else []

    def serve_once():
        with listener:
            connection, _ = listener.accept()
        with tls.wrap_socket(connection, server_side=True) as secured:
            return secured.recv(1)

    listener = socket.create_server(("127.0.0.1", 0))
    port = listener.getsockname()[1]
    container = SimpleNamespace(spec={}, program=SimpleNamespace(port=None))
    client, services = SimpleNamespace(list=listed), SimpleNamespace(target=lambda *_: port)

    assert await asyncio.gather(
        asyncio.to_thread(serve_once), why_not_ready(container, client, services)
    ) == [b"", None]
