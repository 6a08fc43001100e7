"""aiohttp sessions that send exactly what they are told to, once."""

from collections.abc import Callable
from functools import partial

import aiohttp
from aiohttp.connector import Connection
from yarl import URL

from caulk.kube.http.connector import Connector
from caulk.kube.http.failures import Broken
from caulk.kube.limits import Limits
from caulk.kube.login.config import Config
from caulk.kube.login.credentials import Identity

_READ_BUFFER = 64 * 1024


class Session:
    """Connections to one server, which are reused or not. Sending waits for no free one."""

    def __init__(
        self, config: Config, limits: Limits, proxy: URL | None, user_agent: str, *, reuse: bool
    ) -> None:
        socks = proxy if proxy is not None and proxy.scheme.startswith("socks") else None
        self._server_name = config.tls_server_name if config.secure else None
        self.connector = Connector(timeout=limits.connect, socks=socks, reuse=reuse)
        self._session = aiohttp.ClientSession(
            connector=self.connector,
            proxy=None if socks else proxy,
            # A proxy is shown these too, so they say nothing of who we are.
            headers={"User-Agent": user_agent, "Accept-Encoding": "identity"},
            auto_decompress=False,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            read_bufsize=_READ_BUFFER,
            request_class=_Request,
        )

    async def send(
        self,
        method: str,
        url: URL,
        identity: Identity,
        headers: tuple[tuple[str, str], ...],
        body: bytes | None = None,
        before_send: Callable[[], None] | None = None,
    ) -> aiohttp.ClientResponse:
        """Send a request, calling `before_send` once there is nothing left to wait for."""
        return await self._session.request(
            method,
            url,
            headers=identity.headers + headers,
            data=body,
            # aiohttp pools by TLS context, so a new certificate gets new connections.
            ssl=identity.tls or True,
            server_hostname=self._server_name,
            allow_redirects=False,
            middlewares=(partial(_send_once, before_send),),
        )

    async def close(self) -> None:
        self._session.detach()
        await self.connector.shut()


class _Request(aiohttp.ClientRequest):
    before_send: Callable[[], None] | None = None

    async def send(self, conn: Connection) -> aiohttp.ClientResponse:
        if self.before_send is not None:
            self.before_send()
        return await super().send(conn)


async def _send_once(
    before_send: Callable[[], None] | None,
    request: aiohttp.ClientRequest,
    send: aiohttp.ClientHandlerType,
) -> aiohttp.ClientResponse:
    assert isinstance(request, _Request)
    request.before_send = before_send
    try:
        return await send(request)
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        # On seeing either, aiohttp would silently repeat a PUT or DELETE.
        raise Broken from error
