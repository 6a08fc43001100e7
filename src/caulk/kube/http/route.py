"""Connecting to one server, directly or through an HTTP or SOCKS proxy."""

import asyncio
import base64
import socket
import ssl
from contextlib import suppress
from typing import TYPE_CHECKING

import aiohappyeyeballs

from caulk.kube.http.connection import Connection
from caulk.kube.http.failures import ProxyRefused
from caulk.kube.http.proxies import choose_proxy
from caulk.kube.login.config import Config
from caulk.kube.login.tls import client_context
from caulk.kube.login.urls import ServerUrl, parse_server_url

if TYPE_CHECKING:
    from yarl import URL

# A silent peer is dropped after 30 + 3 * 5 s, which matches client-go's HTTP/2 pings.
_KEEPALIVE = {"TCP_KEEPIDLE": 30, "TCP_KEEPALIVE": 30, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3}


class Route:
    def __init__(self, config: Config, *, direct: bool = False) -> None:
        self.proxy = None if direct else choose_proxy(config)
        self._server = server = parse_server_url(config.server)
        self._name = config.tls_server_name or server.host.rstrip(".")
        self.prefix = server.path
        """What goes before a request's path."""
        self.headers = [("Host", server.authority)]
        if self.proxy and self.proxy.scheme.startswith("http") and not config.secure:
            self.prefix = f"http://{server.authority}{self.prefix}"
            self.headers += _proxy_authorization(self.proxy)

    async def connect(self, tls: ssl.SSLContext | None) -> Connection:
        server, proxy = self._server, self.proxy
        if proxy is None:
            return await _wrap_socket(await _dial(server.host, server.port), tls, self._name)
        if proxy.scheme.startswith("socks"):
            return await _wrap_socket(await _dial_socks(proxy, server), tls, self._name)
        # As in Go, a proxy's certificate is verified with the same settings as the server's.
        proxy_tls = (tls or client_context(None, None)) if proxy.scheme == "https" else None
        host = proxy.raw_host or ""
        connection = await _wrap_socket(await _dial(host, proxy.port), proxy_tls, host)
        if tls is None:
            connection.tls = None
            return connection
        try:
            return await self._tunnel(connection, proxy, tls)
        except BaseException:
            connection.close()
            raise

    async def _tunnel(self, outer: Connection, proxy: "URL", tls: ssl.SSLContext) -> Connection:
        host, port = self._server.host, self._server.port
        target = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        headers = "".join(
            f"{k}: {v}\r\n" for k, v in [("Host", target), *_proxy_authorization(proxy)]
        )
        response = outer.send(f"CONNECT {target} HTTP/1.1\r\n{headers}\r\n".encode(), limit=None)
        await outer.head()
        if response.status != 200:
            raise ProxyRefused(response.status)
        inner, loop = Connection(tls), asyncio.get_running_loop()
        transport = await loop.start_tls(outer.transport, inner, tls, server_hostname=self._name)
        if transport is None:
            raise ConnectionResetError
        inner.connection_made(transport)
        return inner


async def _dial(host: str, port: int | None) -> socket.socket:
    loop = asyncio.get_running_loop()
    addresses = await loop.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    return await aiohappyeyeballs.start_connection(addresses, happy_eyeballs_delay=0.25)


async def _dial_socks(proxy: "URL", server: ServerUrl) -> socket.socket:
    from python_socks import ProxyType
    from python_socks.async_.asyncio import Proxy

    assert proxy.raw_host
    address = proxy.raw_host, proxy.port or 1080
    socks = Proxy(ProxyType.SOCKS5, *address, proxy.user, proxy.password, rdns=True)
    return await socks.connect(server.host, server.port)


async def _wrap_socket(sock: socket.socket, tls: ssl.SSLContext | None, name: str) -> Connection:
    with suppress(OSError):  # the peer may have hung up already
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for option, value in _KEEPALIVE.items():
            if hasattr(socket, option):
                sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), value)
    _, connection = await asyncio.get_running_loop().create_connection(
        lambda: Connection(tls), sock=sock, ssl=tls, server_hostname=name if tls else None
    )
    return connection


def _proxy_authorization(proxy: "URL") -> list[tuple[str, str]]:
    if proxy.user is None:
        return []
    login = base64.b64encode(f"{proxy.user}:{proxy.password or ''}".encode()).decode()
    return [("Proxy-Authorization", f"Basic {login}")]
