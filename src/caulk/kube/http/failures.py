"""Why no answer came, in plain words, and whether trying again could help."""

import errno
import os
import socket
import ssl
from typing import NamedTuple, TypeVar

from caulk.kube.limits import MIB, Limits

E = TypeVar("E", bound=BaseException)

_CHECK_SCHEME = "check the address, and http against https"


class NotConnected(Exception):
    """No connection could be opened, so nothing was sent. The cause says why."""


class ProxyRefused(Exception):
    """The proxy would open no tunnel. The argument is its status."""


class Broken(Exception):
    """A connection broke before the reply ended. The cause, if any, says how."""


class NotHttp(Exception):
    """The server's response is not HTTP."""


class BadEncoding(Exception):
    """The server's response cannot be unpacked. The argument says why."""


class TooLarge(Exception):
    """The server sent more than a limit allows."""

    def __init__(self, what: str, limit: int) -> None:
        size = f"{limit // MIB} MiB" if limit % MIB == 0 else f"{limit} bytes"
        super().__init__(f"{what} is over the limit of {size}")


class Overdue(Exception):
    """A stream is still open when it should have ended."""

    def __init__(self, deadline: float) -> None:
        super().__init__(f"timed out, as the stream outlived its deadline of {deadline:g} s")


NO_ANSWER = (NotConnected, Broken, NotHttp, BadEncoding, TooLarge, Overdue, TimeoutError)


class Diagnosis(NamedTuple):
    """Why a request got no answer, and what that means for a retry."""

    cause: str
    transient: bool = False
    """Whether the attempt failed quickly, and another one may well succeed."""
    sent: bool = True
    """Whether the server may have seen the request."""
    advice: str = ""
    """What to check in a kubeconfig."""


def diagnose(error: BaseException, limits: Limits) -> Diagnosis:
    """Explain one of `NO_ANSWER`."""
    if isinstance(error, NotConnected):
        return _not_connected(error.__cause__, limits)._replace(sent=False)
    if isinstance(error, BadEncoding | TooLarge | Overdue):
        return Diagnosis(str(error))
    if isinstance(error, TimeoutError):
        return Diagnosis(f"timed out after {limits.request_timeout:g} s")
    if isinstance(error, NotHttp):
        return Diagnosis("its reply is not HTTP", advice=_CHECK_SCHEME)
    if (tls := _find(error, ssl.SSLError)) and "ALERT" in str(tls):
        return Diagnosis(f"it refused the TLS connection ({_words(tls)})")
    return Diagnosis("the connection broke", transient=True)


def _not_connected(error: BaseException | None, limits: Limits) -> Diagnosis:
    if isinstance(error, TimeoutError):
        return Diagnosis(f"timed out after {limits.connect_timeout:g} s while connecting")
    if isinstance(error, ProxyRefused):
        return Diagnosis(f"the proxy refused with status {error}")
    if isinstance(error, NotHttp):
        return Diagnosis("the proxy's reply is not HTTP: check its address and scheme")
    if untrusted := _find(error, ssl.SSLCertVerificationError):
        return Diagnosis(
            f"its certificate is not trusted ({untrusted.verify_message.rstrip('.')})",
            advice="check certificate-authority and tls-server-name",
        )
    if _find(error, socket.gaierror):
        return Diagnosis("name not found")
    if _find(error, ssl.SSLEOFError) or _find(error, Broken):
        return Diagnosis("the connection broke", transient=True)
    if tls := _find(error, ssl.SSLError):
        return Diagnosis(f"TLS failed ({_words(tls)})", advice=_CHECK_SCHEME)
    if system := _find(error, OSError):
        if system.errno == errno.ECONNREFUSED:
            return Diagnosis("connection refused", transient=True)
        if system.errno in (None, errno.ECONNRESET, errno.EPIPE):
            return Diagnosis("the connection broke", transient=True)
        if system.errno == errno.EMFILE:
            return Diagnosis("too many open files: raise the hard limit (ulimit -Hn)")
        return Diagnosis(os.strerror(system.errno or 0).lower())
    return Diagnosis(str(error))


def _find(error: BaseException | None, kind: type[E]) -> E | None:
    """Finds the deepest cause of a type, as the SOCKS library's wrappers share that type."""
    found = None
    while error is not None:
        if isinstance(error, kind):
            found = error
        error = error.__cause__
    return found


def _words(error: ssl.SSLError) -> str:
    return (getattr(error, "reason", None) or "no reason given").lower().replace("_", " ")
