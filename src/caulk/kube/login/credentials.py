"""Credentials that stay current. They are renewed when asked for, so an idle client does nothing.

A plugin runs in a task of its own, because it may take longer than any one caller will wait.
"""

import asyncio
import base64
import logging
import math
import ssl
import time
from collections.abc import Callable
from contextvars import Context
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from caulk.kube.errors import ConfigError, Unreachable
from caulk.kube.login.config import Config, ExecPlugin, Pem
from caulk.kube.login.exec_plugin import run_plugin
from caulk.kube.login.files import read_file, read_word
from caulk.kube.login.tls import KeyPair, client_context

TOKEN_FILE_INTERVAL = 60
CERTIFICATE_FILE_INTERVAL = 300
PLUGIN_AHEAD = 60.0
"""A plugin is run again this many seconds before its grant expires, so that nobody waits."""
SHORTEST_GRANT = 10.0
"""Seconds for which a grant is used unless it is refused, even if our clock calls it expired."""
_TLS_SETTINGS = (
    "certificate_authority",
    "insecure_skip_tls_verify",
    "client_certificate",
    "client_key",
    "exec_plugin",
)

log = logging.getLogger("caulk.kube")


@dataclass(frozen=True, slots=True)
class RequestAuth:
    """The headers and the TLS context with which a request authenticates."""

    headers: tuple[tuple[str, str], ...] = field(repr=False)
    tls: ssl.SSLContext | None
    """The context stays the same object until a certificate changes."""


@dataclass(slots=True)
class _CredentialFile:
    """A file that credentials come from. `load` says for how many seconds they are good."""

    load: Callable[["CredentialProvider"], float]
    """This is an unbound method, because a cycle would keep the TLS context alive for longer."""
    due: float = -math.inf


class CredentialProvider:
    """Provides the current credentials of a configuration, as files rotate and grants expire."""

    def __init__(self, config: Config, clock: Callable[[], float] = time.monotonic) -> None:
        self._config = config
        self._clock = clock
        self._impersonation = tuple(config.impersonation.headers() if config.impersonation else ())
        self._authorization: str | None = None
        self._authority: bytes | None = None
        self._pair: KeyPair | None = None
        self._tls: ssl.SSLContext | None = None
        self._identity = RequestAuth(self._impersonation, None)

        self._files: list[_CredentialFile] = []
        self._due = -math.inf
        self._plugin: ExecPlugin | None = None
        self._plugin_due = self._grant_expires = math.inf
        self._stated_expiry: datetime | None = None
        self._plugin_run: asyncio.Task[str | None] | None = None
        self._tasks: set[asyncio.Task[str | None]] = set()
        """The running plugin tasks, including those of providers that this one has replaced."""
        if config.secure:
            self._choose_login()

    @property
    def tls(self) -> ssl.SSLContext | None:
        return self._tls

    async def current(self) -> RequestAuth:
        if self._clock() >= self._due:
            await self._renew()
        return self._identity

    async def replace(self, rejected: RequestAuth) -> bool:
        """Reloads credentials that the server refused, and returns whether they have changed."""
        if self._identity is rejected:
            self._due = -math.inf
            for source in self._files:
                source.due = -math.inf
            if self._plugin:
                self._plugin_due = self._grant_expires = -math.inf
        return await self.current() != rejected

    def successor(self, config: Config) -> "CredentialProvider":
        """Returns a provider for a new configuration.

        If the certificates are the same, it keeps the TLS context, and so the open connections.
        """
        new, old = CredentialProvider(config, self._clock), self._config
        if all(getattr(config, each) == getattr(old, each) for each in _TLS_SETTINGS):
            new._tls, new._authority, new._pair = self._tls, self._authority, self._pair
        new._tasks = self._tasks
        return new

    async def close(self) -> None:
        """Ends a plugin that is running."""
        for task in self._tasks:
            if not task.cancelling():
                task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks)

    def _choose_login(self) -> None:
        config = self._config
        self._files.append(_CredentialFile(CredentialProvider._load_certificates))
        if config.token:
            self._authorization = _bearer(config.token, "the token")
        elif config.username:
            login = f"{config.username}:{config.password or ''}".encode()
            self._authorization = f"Basic {base64.b64encode(login).decode()}"
        if path := config.token_file:
            self._files.append(
                _CredentialFile(partial(CredentialProvider._load_token_file, path=path))
            )
        elif config.exec_plugin and not (self._authorization or config.client_certificate):
            self._plugin = config.exec_plugin
            self._plugin_due = self._grant_expires = -math.inf

    async def _renew(self) -> None:
        now = self._clock()
        try:
            for source in self._files:
                if now >= source.due:
                    source.due = now + source.load(self)
        except ConfigError as error:
            raise ConfigError(self._with_source(error)) from None
        if self._plugin and now >= self._plugin_due and self._plugin_run is None:
            # If an early run fails, the plugin is not run again until the grant expires.
            self._plugin_due = self._grant_expires
            self._plugin_run = asyncio.create_task(
                self._run_plugin(self._plugin), name="caulk: credential plugin", context=Context()
            )
            self._tasks.add(self._plugin_run)
            self._plugin_run.add_done_callback(self._tasks.discard)
        self._publish()
        if (run := self._plugin_run) and now >= self._grant_expires:
            # Unlike awaiting the task, `wait` leaves it running if this caller is cancelled.
            await asyncio.wait([run])
            if run.cancelled():
                raise Unreachable("the client was closed while its credential plugin ran")
            if failure := run.result():
                raise ConfigError(failure)

    def _publish(self) -> None:
        self._due = min([self._plugin_due, *(source.due for source in self._files)])
        login = (("Authorization", self._authorization),) if self._authorization else ()
        self._identity = RequestAuth(login + self._impersonation, self._tls)

    def _with_source(self, error: ConfigError) -> str:
        return f"{self._config.source or self._config.server}: {error}"

    def _load_token_file(self, path: Path) -> float:
        try:
            self._authorization = _bearer(read_word(path, "token file"), f"the token in {path}")
        except ConfigError as error:
            if self._authorization is None:
                raise
            log.warning("Keeping the last good token: %s", error)
        return TOKEN_FILE_INTERVAL

    def _load_certificates(self) -> float:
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
            # The files were most likely read between the writes of a certificate and of its key.
            log.warning("Keeping the last good certificates: %s", error)
        return CERTIFICATE_FILE_INTERVAL

    async def _run_plugin(self, plugin: ExecPlugin) -> str | None:
        """Runs the plugin and adopts its grant. Returns an error message if it failed."""
        try:
            grant = await run_plugin(plugin, self._config, self._authority)
            authorization = grant.token and _bearer(grant.token, f"the token of {plugin.command}")
            self._use(self._authority, grant.pair)
        except ConfigError as error:
            if self._clock() < self._grant_expires:
                log.warning("Keeping the last credentials until they expire: %s", str(error))
            return self._with_source(error)
        finally:
            self._plugin_run = None
        lifetime = (
            (grant.expires - datetime.now(UTC)).total_seconds() if grant.expires else math.inf
        )
        # A plugin that has answered from its own cache will do so until the grant expires.
        cached = grant.expires == self._stated_expiry or lifetime <= 0
        self._authorization, self._stated_expiry = authorization, grant.expires
        self._grant_expires = self._clock() + max(lifetime, SHORTEST_GRANT)
        self._plugin_due = self._grant_expires - (0 if cached else min(PLUGIN_AHEAD, lifetime / 2))
        self._publish()
        return None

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
