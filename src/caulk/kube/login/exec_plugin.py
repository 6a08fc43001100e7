"""Running a credential plugin: Kubernetes' ExecCredential protocol, v1 and v1beta1."""

import asyncio
import os
import signal
import subprocess
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated

import msgspec

from caulk.kube.errors import ConfigError
from caulk.kube.limits import MIB
from caulk.kube.login.config import Config, ExecPlugin
from caulk.kube.login.tls import KeyPair

_LONGEST_OUTPUT = 1 * MIB


@dataclass(frozen=True, slots=True)
class Grant:
    """What a plugin gave: a token, a client certificate or both."""

    token: str | None = field(repr=False)
    pair: KeyPair | None
    expires: datetime | None


class _CredentialStatus(msgspec.Struct, rename="camel"):
    token: str | None = None
    client_certificate_data: str | None = None
    client_key_data: str | None = None
    expiration_timestamp: Annotated[datetime, msgspec.Meta(tz=True)] | None = None


class _ExecCredential(msgspec.Struct, rename="camel"):
    api_version: str
    status: _CredentialStatus


async def run_plugin(plugin: ExecPlugin, config: Config, authority: bytes | None) -> Grant:
    """Run the plugin once. Its standard error is ours, so that its prompts reach the user."""
    try:
        interactive = _interactive(plugin)
        spec: dict[str, object] = {"interactive": interactive}
        if plugin.provide_cluster_info:
            spec["cluster"] = _cluster_info(plugin, config, authority)
        info = {"apiVersion": plugin.api_version, "kind": "ExecCredential", "spec": spec}
        output = await _run(plugin, msgspec.json.encode(info).decode(), interactive)
        return _grant(plugin, output)
    except ConfigError as error:
        raise ConfigError(f"the credential plugin {plugin.command} {error}") from None


def _interactive(plugin: ExecPlugin) -> bool:
    if plugin.interactive_mode == "Never":
        return False
    terminal = os.isatty(0)
    if plugin.interactive_mode == "Always" and not terminal:
        raise ConfigError(
            "has interactiveMode Always, but standard input is not a terminal: "
            "run from one, or use credentials that need no prompt"
        )
    return terminal


def _cluster_info(plugin: ExecPlugin, config: Config, authority: bytes | None) -> object:
    info = {
        "server": config.server,
        "tls-server-name": config.tls_server_name,
        "insecure-skip-tls-verify": config.insecure_skip_tls_verify,
        "certificate-authority-data": authority,
        "proxy-url": config.proxy_url,
        "disable-compression": config.disable_compression,
        "config": plugin.cluster_config,
    }
    return {name: value for name, value in info.items() if value}


class _PluginProtocol(asyncio.SubprocessProtocol):
    """Collects output. Unlike `Process.wait`, `exited` does not wait for pipes left open."""

    def __init__(self) -> None:
        self.output = bytearray()
        self.output_ended = asyncio.Event()
        self.exited = asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes | str) -> None:
        assert isinstance(data, bytes)
        if len(self.output) <= _LONGEST_OUTPUT:
            self.output += data
        if len(self.output) > _LONGEST_OUTPUT:
            self.output_ended.set()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self.output_ended.set()

    def process_exited(self) -> None:
        self.exited.set()


async def _run(plugin: ExecPlugin, info: str, interactive: bool) -> bytes:
    # If starting were cancelled, the loop would kill the plugin alone, and leave its children.
    starting = asyncio.create_task(_start(plugin, info, interactive))
    try:
        process, run = await asyncio.shield(starting)
        async with asyncio.timeout(plugin.timeout):
            await run.output_ended.wait()
            if len(run.output) > _LONGEST_OUTPUT:
                raise ConfigError(f"printed over {_LONGEST_OUTPUT // MIB} MiB")
            await run.exited.wait()
    except BaseException as error:
        # A `ConfigError` here means that the plugin never started, so there is nothing to end.
        with suppress(ConfigError):
            await _end(*await starting, with_children=not interactive)
        if isinstance(error, TimeoutError):
            raise ConfigError(f"did not finish within {plugin.timeout:g} s") from None
        raise
    process.close()
    if status := process.get_returncode():
        raise ConfigError(f"failed with exit status {status}: see what it wrote to standard error")
    return bytes(run.output)


async def _start(
    plugin: ExecPlugin, info: str, interactive: bool
) -> tuple[asyncio.SubprocessTransport, _PluginProtocol]:
    try:
        return await asyncio.get_running_loop().subprocess_exec(
            _PluginProtocol,
            plugin.command,
            *plugin.args,
            env={**os.environ, **plugin.env, "KUBERNETES_EXEC_INFO": info},
            stdin=None if interactive else subprocess.DEVNULL,
            stderr=None,
            # A session of its own lets its children be ended too, but would cost it the terminal.
            start_new_session=not interactive,
        )
    except OSError as error:
        hint = plugin.install_hint.strip() or "Install it, or correct exec.command."
        raise ConfigError(f"cannot be run: {error.strerror}. {hint}") from None
    except ValueError:
        raise ConfigError("cannot be run: correct its args and env") from None


async def _end(
    process: asyncio.SubprocessTransport, run: _PluginProtocol, *, with_children: bool
) -> None:
    with closing(process):
        with suppress(ProcessLookupError, PermissionError):
            (os.killpg if with_children else os.kill)(process.get_pid(), signal.SIGKILL)
        await run.exited.wait()


def _grant(plugin: ExecPlugin, output: bytes) -> Grant:
    try:
        said = msgspec.json.decode(output, type=_ExecCredential)
    except msgspec.ValidationError as error:
        raise ConfigError(f"did not print an ExecCredential: {error}") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise ConfigError("did not print an ExecCredential: its output is not JSON") from None
    if said.api_version != plugin.api_version:
        raise ConfigError(
            f"did not answer in {plugin.api_version}: set exec.apiVersion to the one it speaks"
        )
    status = said.status
    certificate, key = status.client_certificate_data, status.client_key_data
    if bool(certificate) != bool(key):
        raise ConfigError("gave only one of clientCertificateData and clientKeyData")
    if not status.token and not certificate:
        raise ConfigError("gave neither a token nor a client certificate")
    pair = KeyPair(certificate.encode(), key.encode()) if certificate and key else None
    return Grant(status.token or None, pair, status.expiration_timestamp)
