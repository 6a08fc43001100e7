"""Fetches pages from an operator's own servers."""

import ssl
from types import TracebackType
from typing import Self

import aiohttp
from yarl import URL

from caulk.kube.errors import UsageError
from caulk.soak.signals.pprof import MAX_SIZE
from caulk.soak.signals.source import Unreadable

_PPROF = "/debug/pprof"


def address(given: str) -> URL:
    """Takes ``:8080`` and ``host:8080`` too, as an operator's own flags do."""
    text = given if "://" in given else f"http://{'127.0.0.1' * given.startswith(':')}{given}"
    try:
        url = URL(text)
        if url.scheme in ("http", "https") and url.host and url.port:
            return url
    except ValueError:
        pass
    raise UsageError(f"{given!r} is not an address such as http://127.0.0.1:8080/metrics")


def metrics_at(url: URL) -> URL:
    return url.with_path("/metrics") if url.path == "/" or _PPROF in url.path else url


def pprof_at(url: URL) -> URL:
    return url.with_path(
        url.path.partition(_PPROF)[0].removesuffix("/metrics").rstrip("/") + _PPROF
    )


def shown(url: URL) -> str:
    return str(url.with_user(None).with_query(None))


class Web:
    """Only ever sends GET, follows no redirect, and sends its token only over TLS."""

    def __init__(self, *, token: str = "", trust: ssl.SSLContext | bool = True) -> None:
        self._bearer = {"Authorization": f"Bearer {token}"} if token else {}
        self._trust = trust

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(ssl=self._trust, keepalive_timeout=3600),
            headers={"Accept": "text/plain", "Accept-Encoding": "identity"},
        )
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        await self._session.close()

    async def get(self, url: URL, *, patience: float = 60) -> bytes:
        body = bytearray()
        try:
            async with self._session.get(
                url,
                headers=self._bearer if url.scheme == "https" and not url.user else None,
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(total=patience),
            ) as reply:
                if reply.status != 200:
                    raise Unreadable(f"{shown(url)} answers {reply.status} {reply.reason}")
                async for chunk in reply.content.iter_any():
                    body += chunk
                    if len(body) > MAX_SIZE:
                        raise Unreadable(f"{shown(url)} sends more than 64 MiB")
        except TimeoutError:
            raise Unreadable(f"{shown(url)} gave no answer in {patience:g} s") from None
        except aiohttp.ClientConnectorCertificateError as error:
            raise Unreadable(f"{shown(url)} is not trusted: {error.certificate_error}") from None
        except aiohttp.ClientConnectorError as error:
            refused = isinstance(error.os_error, ConnectionRefusedError)
            why = "nothing listens there" if refused else error.os_error
            raise Unreadable(f"cannot reach {shown(url)}: {why}") from None
        except aiohttp.ClientError as error:
            raise Unreadable(f"cannot read {shown(url)}: {type(error).__name__}") from None
        return bytes(body)
