"""Fetches pages from an operator's own servers."""

import ipaddress
import re
import ssl
from contextlib import suppress
from types import TracebackType
from typing import Self

import aiohttp
from yarl import URL

from caulk.kube.errors import UsageError
from caulk.soak.signals.pprof import MAX_SIZE
from caulk.soak.signals.source import SignalUnreadable

_PPROF = "/debug/pprof"
_HOST_NAME = re.compile(r"(?![\d.]+$)([\w-]{1,63}\.)*[\w-]{1,63}\.?")
_MAY_NEED_TOKEN = (400, 401, 403)
"""Go's TLS server answers plain HTTP with 400."""


def address(given: str) -> URL:
    """Parses a URL, or ``:8080`` or ``host:8080`` as an operator's own flags take them."""
    text = given if "://" in given else f"http://{'127.0.0.1' * given.startswith(':')}{given}"
    with suppress(ValueError, IndexError):  # yarl raises the second for some stray brackets
        url = URL(text)
        if url.scheme in ("http", "https") and url.host and url.port:
            if not _HOST_NAME.fullmatch(host := url.raw_host or ""):
                ipaddress.ip_address(host)
            return url
    named = re.sub(r"(^|(?<=://))[^/]*@", "", given)  # The message must not show a password.
    raise UsageError(f"{named!r} is not an address such as http://127.0.0.1:8080/metrics")


def metrics_at(url: URL) -> URL:
    return url.with_path("/metrics") if url.path == "/" or _PPROF in url.path else url


def pprof_at(url: URL) -> URL:
    return url.with_path(
        url.path.partition(_PPROF)[0].removesuffix("/metrics").rstrip("/") + _PPROF
    )


def shown(url: URL) -> str:
    return str(url.with_user(None).with_query(None))


class Web:
    """A client that sends only GET, follows no redirect, and sends its token only over TLS."""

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
                headers=None if _withholds_token(url) else self._bearer,
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(total=patience),
            ) as reply:
                if reply.status != 200:
                    raise SignalUnreadable(self._refusal(url, reply))
                async for chunk in reply.content.iter_any():
                    body += chunk
                    if len(body) > MAX_SIZE:
                        raise SignalUnreadable(f"{shown(url)} sends more than 64 MiB")
        except TimeoutError:
            raise SignalUnreadable(f"{shown(url)} gave no answer in {patience:g} s") from None
        except aiohttp.ClientConnectorCertificateError as error:
            raise SignalUnreadable(
                f"{shown(url)} is not trusted: {error.certificate_error}"
            ) from None
        except aiohttp.ClientConnectorError as error:
            refused = isinstance(error.os_error, ConnectionRefusedError)
            why = "nothing listens there" if refused else error.os_error
            raise SignalUnreadable(f"cannot reach {shown(url)}: {why}") from None
        except aiohttp.ClientError as error:
            raise SignalUnreadable(f"cannot read {shown(url)}: {type(error).__name__}") from None
        except ValueError:
            raise SignalUnreadable(
                f"{shown(url)}: HTTP cannot carry this user or password"
            ) from None
        return bytes(body)

    def _refusal(self, url: URL, reply: aiohttp.ClientResponse) -> str:
        refusal = f"{shown(url)} answers {reply.status} {reply.reason}"
        if self._bearer and reply.status in _MAY_NEED_TOKEN and (why := _withholds_token(url)):
            return f"{refusal} (the token was withheld: {why})"
        return refusal


def _withholds_token(url: URL) -> str | None:
    """Why the token must not be sent to this URL, or `None` if it may be."""
    if url.scheme != "https":
        return "it is sent only to an https:// address"
    if url.user is not None or url.password is not None:
        return "the address has a user or password of its own"
    return None
