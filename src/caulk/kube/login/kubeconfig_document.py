"""Kubeconfig documents: parsing, merging and choosing a context. Nothing here touches a file."""

import base64
import math
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from caulk.formats import yaml
from caulk.formats.errors import FormatError
from caulk.kube.errors import ConfigError
from caulk.kube.login import kubeconfig_schema as schema
from caulk.kube.login.config import Config, ExecPlugin, Impersonation, Pem

T = TypeVar("T")

_EXEC_EXTENSION = "client.authentication.k8s.io/exec"
_EXEC_VERSIONS = ("client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1")
_MOST_NAMES_SHOWN = 10
_MOST_UNTRUSTED_VALUES = 10_000
"""The most values in an untrusted kubeconfig: 300 clusters, parsed without blocking the loop."""


@dataclass(frozen=True, slots=True)
class _NamedEntry:
    """A cluster, user or context. It is checked only if used, so a broken one spoils no other."""

    label: str
    folder: Path | None
    fields: object = field(repr=False)

    def read(self, shape: type[T]) -> T:
        with _prefix_errors(self.label):
            return _convert(self.fields, shape)

    def path(self, setting: str, name: str) -> Path:
        if self.folder is None:
            raise ConfigError(f"{setting} names a local file, which is not allowed here: inline it")
        if not name.isprintable():
            raise ConfigError(f"{setting} is not a file's name: give a path, on one line")
        return self.folder / name

    def pem(self, setting: str, name: str, data: str) -> Pem | None:
        if name and data:
            raise ConfigError(f"{setting} and {setting}-data are both set: remove one")
        if name:
            return self.path(setting, name)
        try:
            return base64.b64decode("".join(data.split()), validate=True) or None
        except ValueError:
            raise ConfigError(
                f"{setting}-data is not base64: give the output of `base64 -w0 FILE`"
            ) from None


_NO_USER = _NamedEntry("no user", None, None)


@dataclass(frozen=True, slots=True)
class Kubeconfig:
    """One document, or several merged."""

    source: str
    current_context: str
    contexts: Mapping[str, _NamedEntry]
    clusters: Mapping[str, _NamedEntry]
    users: Mapping[str, _NamedEntry]

    @classmethod
    def parse(cls, content: str | bytes, *, source: str, folder: Path | None = None) -> Self:
        """Parse a document whose paths are relative to `folder`.

        Without a folder it is untrusted: it may neither name a file nor run a program.
        """
        most_values = math.inf if folder else _MOST_UNTRUSTED_VALUES
        try:
            tree = yaml.load(content, source=source, most_values=most_values)
        except FormatError as error:
            raise ConfigError(str(error)) from None
        if not isinstance(tree, dict | None):
            raise ConfigError(f"{source} is not a kubeconfig: it has no clusters or contexts")
        with _prefix_errors(source):
            document = _convert(tree, schema.KubeconfigFields)
            if document.kind != "Config":
                raise ConfigError(f"this is a {document.kind}: give a kubeconfig, of kind Config")

        def by_name(noun: str, listed: Sequence[schema.Named]) -> dict[str, _NamedEntry]:
            entries = {}
            for named in listed:
                label = f"{source}: {noun} {named.name!r}"
                if named.name in entries:
                    raise ConfigError(f"{label} is defined twice: remove or rename one")
                entries[named.name] = _NamedEntry(label, folder, getattr(named, noun))
            return entries

        return cls(
            source,
            document.current_context,
            by_name("context", document.contexts),
            by_name("cluster", document.clusters),
            by_name("user", document.users),
        )

    @classmethod
    def merge(cls, documents: Sequence[Self]) -> Self:
        """Merges documents. If several define a name, the first one's entry is used in full."""
        return cls(
            ", ".join(each.source for each in documents),
            next((each.current_context for each in documents if each.current_context), ""),
            ChainMap(*(dict(each.contexts) for each in documents)),
            ChainMap(*(dict(each.clusters) for each in documents)),
            ChainMap(*(dict(each.users) for each in documents)),
        )

    def namespace_alone(self, context: str | None = None) -> str | None:
        """Returns the context's namespace, perhaps empty, if it names no cluster and no login.

        Otherwise it returns `None`. It also does so if no context is chosen, as in the empty file
        that a failed export leaves, or if the name of the context's cluster may be misspelt.
        """
        name = context or self.current_context
        if not name:
            return None
        chosen = _find("context", name, self.contexts, self.source).read(schema.ContextFields)
        user = self.users.get(chosen.user, _NO_USER).read(schema.UserFields)
        if (chosen.cluster and self.clusters) or user != schema.UserFields():
            return None
        return chosen.namespace

    def config(self, context: str | None = None) -> Config:
        """The configuration of a context, by default the current one."""
        name = context or self.current_context
        if not name:
            raise ConfigError(
                f"{self.source}: current-context is not set: {_choices('context', self.contexts)}"
            )
        entry = _find("context", name, self.contexts, self.source)
        chosen = entry.read(schema.ContextFields)
        cluster = _find("cluster", chosen.cluster, self.clusters, entry.label)
        user = _find("user", chosen.user, self.users, entry.label) if chosen.user else None
        return _config(cluster, user or _NO_USER, chosen.namespace, entry.label)


def _config(
    cluster_entry: _NamedEntry, user_entry: _NamedEntry, namespace: str, source: str
) -> Config:
    cluster = cluster_entry.read(schema.ClusterFields)
    user = user_entry.read(schema.UserFields)
    # The cluster is checked alone first, so that an error names the entry that is at fault.
    with _prefix_errors(cluster_entry.label):
        authority = cluster_entry.pem(
            "certificate-authority",
            cluster.certificate_authority,
            cluster.certificate_authority_data,
        )
        anonymous = Config(
            server=_server(cluster, user),
            namespace=namespace or "default",
            source=source,
            certificate_authority=authority,
            insecure_skip_tls_verify=cluster.insecure_skip_tls_verify,
            tls_server_name=cluster.tls_server_name or None,
            proxy_url=cluster.proxy_url or None,
            disable_compression=cluster.disable_compression,
        )
    with _prefix_errors(user_entry.label):
        if user.auth_provider is not None:
            raise ConfigError(
                f"auth-provider {user.auth_provider.name!r} is not supported: "
                "use the provider's exec plugin, such as kubelogin or gke-gcloud-auth-plugin"
            )
        return replace(
            anonymous,
            client_certificate=user_entry.pem(
                "client-certificate", user.client_certificate, user.client_certificate_data
            ),
            client_key=user_entry.pem("client-key", user.client_key, user.client_key_data),
            token=user.token.strip() or None,
            token_file=user_entry.path("tokenFile", user.token_file) if user.token_file else None,
            username=user.username or None,
            password=user.password or None,
            exec_plugin=_exec_plugin(user.exec, user_entry, cluster) if user.exec else None,
            impersonation=_impersonation(user),
        )


def _server(cluster: schema.ClusterFields, user: schema.UserFields) -> str:
    server = cluster.server.strip()
    if not server:
        raise ConfigError("server is not set: add it, as https://HOST:PORT")
    if "://" in server:
        return server
    # kubectl treats a bare HOST:PORT as https only if a TLS setting is present.
    secure = (
        cluster.certificate_authority
        or cluster.certificate_authority_data
        or cluster.insecure_skip_tls_verify
        or user.client_certificate
        or user.client_certificate_data
    )
    return f"https://{server}" if secure else f"http://{server}"


def _exec_plugin(
    plugin: schema.Exec, user: _NamedEntry, cluster: schema.ClusterFields
) -> ExecPlugin:
    if user.folder is None:
        raise ConfigError("exec runs a program, which is not allowed here: give a token instead")
    if not plugin.command:
        raise ConfigError("exec.command is not set: name the program to run")
    if plugin.api_version not in _EXEC_VERSIONS:
        raise ConfigError(f"exec.apiVersion must be {' or '.join(_EXEC_VERSIONS)}")
    extensions = {each.name: each.extension for each in cluster.extensions}
    return ExecPlugin(
        command=str(user.folder / plugin.command) if "/" in plugin.command else plugin.command,
        args=plugin.args,
        env={variable.name: variable.value for variable in plugin.env},
        api_version=plugin.api_version,
        interactive_mode=plugin.interactive_mode,
        install_hint=plugin.install_hint,
        provide_cluster_info=plugin.provide_cluster_info,
        cluster_config=extensions.get(_EXEC_EXTENSION),
    )


def _impersonation(user: schema.UserFields) -> Impersonation | None:
    if not (user.as_user or user.as_uid or user.as_groups or user.as_user_extra):
        return None
    return Impersonation(
        user=user.as_user, uid=user.as_uid, groups=user.as_groups, extra=user.as_user_extra
    )


def _find(noun: str, name: str, entries: Mapping[str, _NamedEntry], asker: str) -> _NamedEntry:
    if name not in entries:
        raise ConfigError(f"{asker}: there is no {noun} {name!r}: {_choices(noun, entries)}")
    return entries[name]


def _choices(noun: str, entries: Mapping[str, _NamedEntry]) -> str:
    if not entries:
        return f"add one under `{noun}s`"
    more = ", …" if len(entries) > _MOST_NAMES_SHOWN else ""
    return f"choose one of {', '.join(map(repr, sorted(entries)[:_MOST_NAMES_SHOWN]))}{more}"


def _convert(tree: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(_without_nulls(tree or {}), shape)
    except msgspec.ValidationError as error:
        # msgspec names the field and the types, but not the value.
        problem = str(error).replace("`$.", "`")
        hint = ": put the value in quotes" if problem.startswith("Expected `str`") else ""
        raise ConfigError(problem + hint) from None


def _without_nulls(tree: object, depth: int = 2) -> Any:
    """Go reads null as absent, and kubectl writes `users: null` and `env: null`."""
    if depth == 0 or not isinstance(tree, dict):
        return tree
    return {key: _without_nulls(item, depth - 1) for key, item in tree.items() if item is not None}


@contextmanager
def _prefix_errors(label: str) -> Iterator[None]:
    try:
        yield
    except ConfigError as error:
        raise ConfigError(f"{label}: {error}") from None
