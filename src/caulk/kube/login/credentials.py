"""Credentials that stay current. They are renewed when asked for, so there is no task to own."""

import asyncio
import base64
import logging
import math
import ssl
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from caulk.kube.errors import ConfigError
from caulk.kube.login.config import Config, ExecPlugin, Pem
from caulk.kube.login.exec_plugin import run_plugin
from caulk.kube.login.files import read_file, read_word
from caulk.kube.login.tls import KeyPair, client_context

TOKEN_FILE_INTERVAL = 60
CERTIFICATE_FILE_INTERVAL = 300
_TLS_SETTINGS = (
    "certificate_authority",
    "insecure_skip_tls_verify",
    "client_certificate",
    "client_key",
    "exec_plugin",
)

log = logging.getLogger("caulk.kube")


@dataclass(frozen=True, slots=True)
class Identity:
    """What one request presents."""

    headers: tuple[tuple[str, str], ...] = field(repr=False)
    tls: ssl.SSLContext | None
    """Stays the same object until a certificate changes."""


@dataclass(slots=True)
class _Source:
    """Somewhere that credentials come from. `load` says for how many seconds they are good."""

    load: Callable[["Credentials"], Awaitable[float]]
    """Unbound, or a cycle would keep the TLS context until the next full collection."""
    due: float = -math.inf


class Credentials:
    """The identity that a configuration stands for, as files rotate and grants expire."""

    def __init__(self, config: Config, clock: Callable[[], float] = time.monotonic) -> None:
        self._config = config
        self._clock = clock
        self._impersonation = tuple(config.impersonation.headers() if config.impersonation else ())
        self._authorization: str | None = None
        self._authority: bytes | None = None
        self._pair: KeyPair | None = None
        self._tls: ssl.SSLContext | None = None
        self._identity = Identity(self._impersonation, None)

        self._sources: list[_Source] = []
        self._due = -math.inf
        self._renewing = asyncio.Lock()
        self._renewals = 0
        self._failure: str | None = None
        if config.secure:
            self._choose_sources()

    @property
    def tls(self) -> ssl.SSLContext | None:
        return self._tls

    async def current(self) -> Identity:
        if self._clock() >= self._due:
            await self._renew()
        return self._identity

    async def replace(self, rejected: Identity) -> bool:
        """Look for something better than what the server refused, and say if there is."""
        if self._identity is rejected:
            self._due = -math.inf
            for source in self._sources:
                source.due = -math.inf
        return await self.current() != rejected

    def successor(self, config: Config) -> "Credentials":
        """Keeps the TLS context, and so the connections, if the certificates are the same."""
        new, old = Credentials(config, self._clock), self._config
        if all(getattr(config, each) == getattr(old, each) for each in _TLS_SETTINGS):
            new._tls, new._authority, new._pair = self._tls, self._authority, self._pair
        return new

    def _choose_sources(self) -> None:
        config = self._config
        self._sources.append(_Source(Credentials._load_certificates))
        if config.token:
            self._authorization = _bearer(config.token, "the token")
        elif config.username:
            login = f"{config.username}:{config.password or ''}".encode()
            self._authorization = f"Basic {base64.b64encode(login).decode()}"
        if path := config.token_file:
            self._sources.append(_Source(partial(Credentials._load_token_file, path=path)))
        elif config.exec_plugin and not (self._authorization or config.client_certificate):
            self._sources.append(
                _Source(partial(Credentials._run_plugin, plugin=config.exec_plugin))
            )

    async def _renew(self) -> None:
        renewals = self._renewals
        async with self._renewing:
            # Whoever waited shares the outcome, or a hung plugin would time out once for each.
            if self._renewals == renewals:
                try:
                    await self._load_what_is_due()
                    self._failure = None
                except ConfigError as error:
                    self._failure = f"{self._config.source or self._config.server}: {error}"
                self._renewals += 1
            if self._failure is not None:
                raise ConfigError(self._failure)

    async def _load_what_is_due(self) -> None:
        for source in self._sources:
            if self._clock() >= source.due:
                lifetime = await source.load(self)
                source.due = self._clock() + lifetime
        self._due = min((source.due for source in self._sources), default=math.inf)
        login = (("Authorization", self._authorization),) if self._authorization else ()
        self._identity = Identity(login + self._impersonation, self._tls)

    async def _load_token_file(self, path: Path) -> float:
        try:
            self._authorization = _bearer(read_word(path, "token file"), f"the token in {path}")
        except ConfigError as error:
            if self._authorization is None:
                raise
            log.warning("Keeping the last good token: %s", error)
        return TOKEN_FILE_INTERVAL

    async def _load_certificates(self) -> float:
        config = self._config
        try:
            authority, pair = None, self._pair
            if config.certificate_authority is not None:
                authority = _read(config.certificate_authority, "certificate-authority")
            if config.client_certificate is not None and config.client_key is not None:
                pair = KeyPair(
                    _read(config.client_certificate, "client-certificate"),
                    _read(config.client_key, "client-key"),
                )
            self._use(authority, pair)
        except ConfigError as error:
            if self._tls is None:
                raise
            # Most likely caught between the writing of a certificate and of its key.
            log.warning("Keeping the last good certificates: %s", error)
        return CERTIFICATE_FILE_INTERVAL

    async def _run_plugin(self, plugin: ExecPlugin) -> float:
        grant = await run_plugin(plugin, self._config, self._authority)
        self._use(self._authority, grant.pair)
        self._authorization = grant.token and _bearer(grant.token, f"the token of {plugin.command}")
        return (grant.expires - datetime.now(UTC)).total_seconds() if grant.expires else math.inf

    def _use(self, authority: bytes | None, pair: KeyPair | None) -> None:
        if self._tls is None or (authority, pair) != (self._authority, self._pair):
            verify = not self._config.insecure_skip_tls_verify
            self._tls = client_context(authority, pair, verify=verify)
            self._authority, self._pair = authority, pair


def _read(pem: Pem, what: str) -> bytes:
    return read_file(pem, what) if isinstance(pem, Path) else pem


def _bearer(token: str, what: str) -> str:
    token = token.strip()
    if not (token.isascii() and token.isprintable()):
        raise ConfigError(f"{what} holds a line break or other odd character: copy it again")
    return f"Bearer {token}"
