"""Turns an untrusted kubeconfig into a login, or into the reason why it gives none."""

from typing import NamedTuple, TypeAlias

from caulk.kube.errors import ConfigError
from caulk.kube.login.config import Config
from caulk.kube.login.kubeconfig_document import Kubeconfig

LARGEST = 256 * 1024
LONGEST_MESSAGE = 500


class Unavailable(NamedTuple):
    """Why a cluster cannot be used."""

    reason: str
    message: str

    @classmethod
    def of(cls, reason: str, error: object) -> "Unavailable":
        """Keeps only the error's text, since its frames would keep a connection alive."""
        return cls(reason, str(error)[:LONGEST_MESSAGE])


Login: TypeAlias = Config | Unavailable

INVALID = "InvalidKubeconfig"
MISSING = "NoKubeconfig"


def read_untrusted(content: bytes | str, source: str) -> Login:
    """Reads a kubeconfig that anybody may have written.

    It consults no file or variable of this process, so the operator's own credentials cannot be
    sent to the cluster.
    """
    if len(content) > LARGEST:
        return Unavailable.of(INVALID, f"{source} is over the limit of {LARGEST // 1024} KiB")
    if not content.strip():
        return Unavailable.of(INVALID, f"{source} is empty")
    try:
        document = Kubeconfig.parse(content, source=source)
        only = next(iter(document.contexts)) if len(document.contexts) == 1 else None
        config = document.config(document.current_context or only)
    except ConfigError as error:
        return Unavailable.of(INVALID, error)
    if not config.secure:
        return Unavailable.of(
            INVALID, f"{source}: its server is not https, which is not allowed here"
        )
    return config


def same_route(old: Login, new: Login) -> bool:
    """Whether two logins differ only in credentials, so that the connection can stay open."""
    if isinstance(old, Unavailable) or isinstance(new, Unavailable):
        return old == new
    return all(getattr(old, setting) == getattr(new, setting) for setting in _ROUTE_SETTINGS)


_ROUTE_SETTINGS = (
    "server",
    "certificate_authority",
    "insecure_skip_tls_verify",
    "tls_server_name",
    "proxy_url",
    "impersonation",
)
