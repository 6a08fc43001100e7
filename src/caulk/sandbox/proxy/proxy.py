"""The proxy as a test sees it."""

import ssl
import uuid
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Self, Unpack

from caulk.kube.errors import UsageError
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.kubeconfigs import kubeconfig
from caulk.sandbox.loopback import HOST
from caulk.sandbox.proxy.activity import PATIENCE, ProxyActivity
from caulk.sandbox.proxy.faults import (
    Delay,
    Fault,
    HoldReply,
    HoldRequest,
    LoseReply,
    Reject,
    Reset,
)
from caulk.sandbox.proxy.listener import TlsListener
from caulk.sandbox.proxy.matching import Criteria, Matcher
from caulk.sandbox.proxy.relay import Relay
from caulk.sandbox.proxy.requests import Request
from caulk.sandbox.proxy.watches import Ending

_IN_CLUSTER = (
    "kubernetes.default.svc.cluster.local",
    "kubernetes.default.svc",
    "kubernetes.default",
)
"""The names by which an installed operator may call the API server."""


class Proxy:
    """Stands between clients and a control plane, in an `async with` block.

    It runs on the caller's event loop, so a client that blocks that loop gets no answer.
    """

    url: str
    kubeconfig: Path
    """A kubeconfig that connects through the proxy, with the admin's rights."""

    def __init__(self, control_plane: ControlPlane) -> None:
        self.control_plane = control_plane
        self._activity = ProxyActivity()
        self._relay = Relay(control_plane.url, control_plane.authority.trust(), self._activity)
        self._kubeconfigs: list[Path] = []

    async def __aenter__(self) -> Self:
        authority = self.control_plane.authority
        serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.server(HOST, "localhost", *_IN_CLUSTER).load_into(serving)
        trust = authority.trust()
        # Each connection costs two handshakes. Where OpenSSL is set to prefer P-384, they take six
        # times as long as with the curve that the certificates have, which every client supports.
        for context in (serving, trust):
            context.set_ecdh_curve("prime256v1")
        self._listener = TlsListener(self._relay, serving, trust, self._activity)
        self.url = self._listener.url
        try:
            self.kubeconfig = self._write_kubeconfig(self.control_plane.token, "default")
        except BaseException:
            await self._listener.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        while self._kubeconfigs:
            self._kubeconfigs.pop().unlink(missing_ok=True)
        await self._listener.close()
        self._activity.check()

    def kubeconfig_for(self, service_account: str, namespace: str) -> Path:
        """A kubeconfig that connects through the proxy as this account, which is made if absent."""
        token = self.control_plane.token_for(service_account, namespace)
        return self._write_kubeconfig(token, namespace)

    # What the proxy has seen

    @property
    def requests(self) -> list[Request]:
        """The requests since `clear`, oldest first, except for any that were `forgotten`."""
        return list(self._relay.record)

    @property
    def writes(self) -> list[Request]:
        """The requests for a lasting change, whether or not they succeeded."""
        return [request for request in self._relay.record if request.is_write]

    @property
    def forgotten(self) -> int:
        """How many requests have fallen out of the record, which is bounded."""
        return self._relay.record.forgotten

    @property
    def watches(self) -> list[Request]:
        """The watch requests that the server has accepted and that are open now."""
        return [w.request for w in self._relay.watches if w.ending in (None, Ending.SILENT)]

    @property
    def connections(self) -> int:
        """How many connections clients have open now."""
        return self._listener.connections

    def clear(self) -> None:
        """Empties the record. Faults and open watches stay."""
        self._relay.record.clear()

    async def until(self, predicate: Callable[[], object], *, timeout: float = PATIENCE) -> None:
        await self._activity.until(predicate, timeout, self._still_waiting)

    # Faults that wait for a request

    def reject(
        self,
        status: int = 500,
        *,
        retry_after: int | None = None,
        times: int | None = 1,
        **criteria: Unpack[Criteria],
    ) -> Fault:
        """Answers with this error, and never tells the server."""
        if not 400 <= status <= 599:
            raise UsageError(f"reject takes a status from 400 to 599, not {status}")
        return self._relay.faults.add(Reject(status, retry_after), criteria, times)

    def reset(self, *, times: int | None = 1, **criteria: Unpack[Criteria]) -> Fault:
        """Resets the connection, and never tells the server."""
        return self._relay.faults.add(Reset(), criteria, times)

    def lose_reply(self, *, times: int | None = 1, **criteria: Unpack[Criteria]) -> Fault:
        """Lets the server do the work, then resets the connection."""
        return self._relay.faults.add(LoseReply(), criteria, times)

    def hold(
        self, *, reply: bool = False, times: int | None = 1, **criteria: Unpack[Criteria]
    ) -> Fault:
        """Holds the request, or its reply, until the fault is removed or the client gives up."""
        return self._relay.faults.add(HoldReply() if reply else HoldRequest(), criteria, times)

    def delay_watches(self, *, seconds: float | None = None, **criteria: Unpack[Criteria]) -> Fault:
        """Holds back events of open and new watches: until removed, or for `seconds` each."""
        return self._relay.faults.add(Delay(seconds), criteria, times=None)

    # Faults that affect the watches that are open now. Each returns how many it affected.

    def cut_watches(self, *, cleanly: bool = False, **criteria: Unpack[Criteria]) -> int:
        """Resets the watches' connections, or ends them `cleanly`, as a server's timeout does."""
        ending = Ending.CLEAN if cleanly else Ending.BROKEN
        return self._end_watches("cut_watches", ending, criteria)

    def expire_watches(self, **criteria: Unpack[Criteria]) -> int:
        """Ends the watches with an ERROR event whose code is 410."""
        return self._end_watches("expire_watches", Ending.EXPIRED, criteria)

    def silence_watches(self, **criteria: Unpack[Criteria]) -> int:
        """Leaves the watches half open: they never send anything again, not even their end."""
        return self._end_watches("silence_watches", Ending.SILENT, criteria)

    def _end_watches(self, fault: str, ending: Ending, criteria: Criteria) -> int:
        matches = Matcher(criteria)
        affected = [w for w in self._relay.watches if not w.ending and matches(w.request)]
        for watch in affected:
            watch.request.fault = fault
            watch.end(ending)
        return len(affected)

    def _write_kubeconfig(self, token: str, namespace: str) -> Path:
        content = kubeconfig(self.url, self.control_plane.authority.certificate, token, namespace)
        path = self.control_plane.directory / f"kubeconfig-{uuid.uuid4()}"
        path.touch(mode=0o600)
        path.write_bytes(content)
        self._kubeconfigs.append(path)
        return path

    def _still_waiting(self) -> str:
        last = [f"  {r.verb} {r.path}: {r.status or 'no answer'}" for r in self.requests[-10:]]
        return "\n".join(
            ["the condition is still false. The last requests:", *(last or ["  none"])]
        )


def forbidden_listeners(proxy: Proxy) -> list[Callable[[Request, bytes], None]]:
    """What is called with each request that the server answers 403, and its reply."""
    return proxy._relay.on_forbidden  # noqa: SLF001 (this is not public)


def write_listeners(proxy: Proxy) -> list[Callable[[Request, int], Awaitable[None]]]:
    """What is awaited with each successful write and its status, before the client hears."""
    return proxy._relay.on_written  # noqa: SLF001 (this is not public)
