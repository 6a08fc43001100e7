"""The URLs of servers and proxies.

yarl reads them, but is not imported for one that is only a host and a port, as the API server's is
in a pod. That spares such an operator a megabyte.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from caulk.kube.errors import ConfigError

if TYPE_CHECKING:
    from yarl import URL

_DEFAULT_PORTS = {"https": 443, "http": 80}
_LABEL = "[a-z0-9-]{1,63}"
_PLAIN = re.compile(rf"(https?)://({_LABEL}(?:\.{_LABEL})*)(?::([1-9][0-9]{{0,4}}))?/?")


class ServerUrl(NamedTuple):
    scheme: str
    host: str
    """In ASCII, and without the brackets of an IPv6 address."""
    port: int
    authority: str
    """The value of the header ``Host``."""
    path: str = ""
    """Percent-encoded, and without a slash at its end."""


def parse_server_url(text: str) -> ServerUrl:
    if plain := _PLAIN.fullmatch(text):
        scheme, host, written = plain.groups()
        if (port := int(written or _DEFAULT_PORTS[scheme])) < 2**16:
            authority = host if port == _DEFAULT_PORTS[scheme] else f"{host}:{port}"
            return ServerUrl(scheme, host, port, authority)
    url = _parse(text, "server", [*_DEFAULT_PORTS])
    if url.user is not None or url.password is not None:
        raise ConfigError("server holds a login: move it to the user's username and password")
    if url.query_string or url.fragment:
        raise ConfigError("server has a ? or # part: remove it")
    host, authority = url.raw_host or "", url.host_port_subcomponent or ""
    return ServerUrl(url.scheme, host, url.port or 0, authority, url.raw_path.rstrip("/"))


def parse_proxy_url(text: str, setting: str) -> "URL":
    return _parse(text, setting, ("http", "https", "socks5", "socks5h"))


def is_host(text: str) -> bool:
    from yarl import URL

    try:
        return bool(URL.build(host=text.encode("idna").decode()).raw_host)
    except ValueError:
        return False


def _parse(text: str, setting: str, schemes: Sequence[str]) -> "URL":
    """The URL in a setting. The error does not quote it, since it may hold a password."""
    from yarl import URL

    try:
        url = URL(text)
    except ValueError:
        url = URL()
    if url.scheme not in schemes or not is_host(url.raw_host or ""):
        raise ConfigError(
            f"{setting} is not a valid URL: write it as {schemes[0]}://HOST:PORT "
            f"(or with {', '.join(schemes[1:])})"
        )
    return url
