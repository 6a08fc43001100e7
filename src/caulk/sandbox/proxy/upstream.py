"""The proxy's connections to the API server."""

import asyncio
import ssl
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import aiohttp
from aiohttp.client_proto import ResponseHandler
from aiohttp.connector import Connection

from caulk.kube.limits import MIB

_CLOSE_TIMEOUT = 2


@asynccontextmanager
async def upstream_session(trust: ssl.SSLContext) -> AsyncIterator[aiohttp.ClientSession]:
    """A session that adds nothing to requests, and has no socket left when it ends."""
    connector = _Connector(trust)
    try:
        async with aiohttp.ClientSession(
            connector=connector,
            timeout=aiohttp.ClientTimeout(total=None),
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            max_field_size=MIB,
        ) as session:
            yield session
    finally:
        await connector.all_closed()


class _Connector(aiohttp.TCPConnector):
    """A connector that can wait until its connections are closed.

    aiohttp forgets a connection that it drops in mid-reply, while TLS is still closing it.
    """

    def __init__(self, trust: ssl.SSLContext) -> None:
        super().__init__(ssl=trust)
        # A session uses one connection at a time, so only the last few can still be closing.
        self._used: deque[ResponseHandler] = deque(maxlen=8)

    async def connect(self, *args: Any, **kwargs: Any) -> Connection:
        connection = await super().connect(*args, **kwargs)
        if connection.protocol is not None and connection.protocol not in self._used:
            self._used.append(connection.protocol)
        return connection

    async def all_closed(self) -> None:
        closing = [closed for protocol in self._used if (closed := protocol.closed)]
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSE_TIMEOUT):
                await asyncio.gather(*closing, return_exceptions=True)
