"""Which proxy, if any, leads to a server. The environment is read as Go reads it."""

import ipaddress
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeAlias

from caulk.kube.login.config import Config
from caulk.kube.login.urls import ServerUrl, parse_proxy_url, parse_server_url

if TYPE_CHECKING:
    from yarl import URL

_Address: TypeAlias = ipaddress.IPv4Address | ipaddress.IPv6Address


def choose_proxy(config: Config, environ: Mapping[str, str] = os.environ) -> "URL | None":
    if config.proxy_url is not None:
        return parse_proxy_url(config.proxy_url, "proxy-url")

    def setting(name: str) -> str:
        return environ.get(name) or environ.get(name.lower(), "")

    server = parse_server_url(config.server)
    variable = f"{server.scheme.upper()}_PROXY"
    proxy = setting(variable).strip()
    if not proxy or _exempt(server, setting("NO_PROXY")):
        return None
    return parse_proxy_url(proxy if "://" in proxy else f"http://{proxy}", variable)


def _exempt(server: ServerUrl, no_proxy: str) -> bool:
    host = server.host
    address = _address(host)
    if host == "localhost" or (address is not None and address.is_loopback):
        return True
    rules = (rule.strip() for rule in no_proxy.lower().split(","))
    return any(_matches(rule, address or host, server.port) for rule in rules if rule)


def _matches(rule: str, host: _Address | str, port: int | None) -> bool:
    if rule == "*":
        return True
    if "/" in rule:
        try:
            return not isinstance(host, str) and host in ipaddress.ip_network(rule, strict=False)
        except ValueError:
            return False
    if ":" in rule and _address(rule) is None:
        rule, _, only_port = rule.rpartition(":")
        if only_port and only_port != str(port):
            return False
    if not isinstance(host, str):
        return host == _address(rule.strip("[]"))
    if rule.startswith((".", "*.")):
        return host.endswith(rule.removeprefix("*"))
    return host == rule or host.endswith(f".{rule}")


def _address(text: str) -> _Address | None:
    try:
        return ipaddress.ip_address(text)
    except ValueError:
        return None
