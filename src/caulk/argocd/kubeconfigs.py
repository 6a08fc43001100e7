"""A kubeconfig, as the address and credentials of a cluster in Argo CD.

It comes from a Secret, so nothing in it is quoted, no file that it names is read, and no command
that it names is passed on.
"""

import re
from typing import Any

import msgspec

import caulk
from caulk.argocd.shapes import Json
from caulk.formats.errors import FormatError
from caulk.formats.yaml import load

_TLS = {
    "certificate-authority-data": "caData",
    "client-certificate-data": "certData",
    "client-key-data": "keyData",
    "tls-server-name": "serverName",
}
_LOGIN = {"token": "bearerToken", "username": "username", "password": "password"}
_FILES = ("certificate-authority", "client-certificate", "client-key", "tokenFile")


class _PartialEntry(msgspec.Struct):
    name: str
    cluster: Json = {}
    user: Json = {}
    context: dict[str, Any] = {}


class _PartialKubeconfig(msgspec.Struct, rename="kebab"):
    clusters: list[_PartialEntry]
    users: list[_PartialEntry] | None = None
    contexts: list[_PartialEntry] | None = None
    current_context: str | None = None


def read(data: bytes) -> tuple[str, Json]:
    """Returns the server and the Argo CD ``config`` of the current context, or of the only one."""
    try:
        file = msgspec.convert(load(data, source="kubeconfig"), _PartialKubeconfig)
    except (FormatError, msgspec.ValidationError):
        raise _wrong("is not a kubeconfig") from None
    context = _named(file.contexts, file.current_context, "current context").context
    cluster = _named(file.clusters, context.get("cluster"), "cluster for its context").cluster
    user = _named(file.users, context["user"], "such user").user if context.get("user") else {}
    said = {
        key: value for key, value in (user | cluster).items() if isinstance(value, str) and value
    }
    if "server" not in said:
        raise _wrong("has no server")
    # The URL is saved on the object in plain text, so it must hold no credentials.
    if re.match(r"([^/]*//)?[^/]*@", said["server"]):
        raise _wrong("has a login in its server's URL: move that to its user")
    if path := next((key for key in _FILES if key in said and f"{key}-data" not in said), None):
        raise _wrong(f"names a file in {path}: embed it, as `kubectl config view --flatten` does")
    tls: Json = {ours: said[key] for key, ours in _TLS.items() if key in said}
    tls["insecure"] = cluster.get("insecure-skip-tls-verify") is True
    login = {ours: said[key] for key, ours in _LOGIN.items() if key in said}
    return said["server"], {**login, "tlsClientConfig": tls}


def _named(entries: list[_PartialEntry] | None, name: str | None, what: str) -> _PartialEntry:
    found = [each for each in entries or () if each.name == name or not name]
    if len(found) != 1:
        raise _wrong(f"has no {what}")
    return found[0]


def _wrong(problem: str) -> caulk.ConfigError:
    return caulk.ConfigError(f"the value that kubeconfigSecretRef names {problem}")
