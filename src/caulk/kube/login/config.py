"""The settings for one API server: its address, its authority and the user's credentials."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias
from urllib.parse import quote

from caulk.kube.errors import ConfigError
from caulk.kube.login.urls import is_host, parse_proxy_url, parse_server_url

Pem: TypeAlias = bytes | Path
"""PEM text, or a file of it that is read again as it rotates."""

InteractiveMode: TypeAlias = Literal["Never", "IfAvailable", "Always"]


@dataclass(frozen=True, kw_only=True, slots=True)
class ExecPlugin:
    """A program that prints credentials."""

    command: str
    args: Sequence[str] = field(default=(), repr=False)
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    api_version: str = "client.authentication.k8s.io/v1"
    interactive_mode: InteractiveMode = "IfAvailable"
    install_hint: str = ""
    provide_cluster_info: bool = False
    cluster_config: object = field(default=None, repr=False)
    """The cluster's `client.authentication.k8s.io/exec` extension."""
    timeout: float = 120
    """Seconds for one run: long enough to log in through a browser."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Impersonation:
    """Another user to act as."""

    user: str
    uid: str = ""
    groups: Sequence[str] = ()
    extra: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.user:
            raise ConfigError("as-uid, as-groups and as-user-extra need a user: add `as`")
        if not all(value.isprintable() for _, value in self.headers()):
            raise ConfigError("a name to impersonate holds a control character: remove it")

    def headers(self) -> Iterator[tuple[str, str]]:
        yield "Impersonate-User", self.user
        if self.uid:
            yield "Impersonate-Uid", self.uid
        for group in self.groups:
            yield "Impersonate-Group", group
        for key, values in self.extra.items():
            for value in values:
                yield f"Impersonate-Extra-{quote(key, safe='')}", value


@dataclass(frozen=True, kw_only=True, slots=True)
class Config:
    """All that is needed to talk to one API server. Printing it shows no credentials."""

    server: str
    """An http or https URL, perhaps with a path that every request's path is put under."""
    namespace: str = "default"
    source: str = field(default="", compare=False)
    """Where this came from, for errors."""

    certificate_authority: Pem | None = field(default=None, repr=False)
    """The authority to trust. Without one, the system's authorities are trusted."""
    insecure_skip_tls_verify: bool = False
    tls_server_name: str | None = None
    proxy_url: str | None = field(default=None, repr=False)
    disable_compression: bool = False

    client_certificate: Pem | None = field(default=None, repr=False)
    client_key: Pem | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)
    token_file: Path | None = None
    """A file whose token takes precedence. `token` is used until the file can be read."""
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    exec_plugin: ExecPlugin | None = None
    """A plugin that is run only if there are no other credentials."""
    impersonation: Impersonation | None = None

    def __post_init__(self) -> None:
        parse_server_url(self.server)
        if self.proxy_url is not None:
            parse_proxy_url(self.proxy_url, "proxy-url")
        if self.tls_server_name is not None and not is_host(self.tls_server_name):
            raise ConfigError("tls-server-name is not a host name: write it as api.example.com")
        if self.insecure_skip_tls_verify and self.certificate_authority is not None:
            raise ConfigError(
                "insecure-skip-tls-verify and a certificate-authority are both set: remove one"
            )
        if (self.client_certificate is None) != (self.client_key is None):
            raise ConfigError("client-certificate and client-key go together: add the missing one")
        if (self.token or self.token_file) and (self.username or self.password):
            raise ConfigError("a token and a username or password are both set: remove one")

    @property
    def secure(self) -> bool:
        """Whether the server is reached over TLS. If not, it is sent no credentials."""
        return parse_server_url(self.server).scheme == "https"
