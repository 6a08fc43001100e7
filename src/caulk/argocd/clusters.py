"""Cluster: a Kubernetes cluster that Argo CD can deploy to."""

import base64
from collections.abc import Mapping

import caulk
from caulk import managed
from caulk.argocd import kubeconfigs
from caulk.argocd.api import ArgoApi, Rejected
from caulk.argocd.shapes import (
    CATEGORIES,
    Json,
    OpenModel,
    connection_state,
    explicit,
    line,
    without,
)
from caulk.formats.merge_patch import merged

IN_CLUSTER = "https://kubernetes.default.svc"

_LOGIN_REFS = {"passwordSecretRef": "password", "bearerTokenSecretRef": "bearerToken"}
_TLS_REFS = {f"{field}SecretRef": field for field in ("caData", "certData", "keyData")}
_OBSERVED = ("info", "connectionState", "serverVersion", "refreshRequestedAt")


class TlsClientConfig(OpenModel):
    insecure: bool | None = None
    server_name: str | None = None
    ca_data: bytes | None = None
    ca_data_secret_ref: managed.SecretKey | None = None
    cert_data_secret_ref: managed.SecretKey | None = None
    key_data_secret_ref: managed.SecretKey | None = None


class ExecProviderConfig(OpenModel):
    """A command that Argo CD runs to get credentials."""

    command: str | None = None
    args: list[str] | None = None
    env: dict[str, str] | None = None
    api_version: str | None = None


class ClusterConfig(OpenModel):
    kubeconfig_secret_ref: managed.SecretKey | None = None
    """Gives the server, TLS data and credentials. Other fields here take precedence."""
    username: str | None = None
    password_secret_ref: managed.SecretKey | None = None
    bearer_token_secret_ref: managed.SecretKey | None = None
    tls_client_config: TlsClientConfig | None = None
    exec_provider_config: ExecProviderConfig | None = None


class ClusterParameters(OpenModel):
    config: ClusterConfig
    server: str | None = None
    """The URL of its API server."""
    name: str | None = None
    project: str | None = None
    namespaces: list[str] | None = None
    shard: int | None = None
    labels: dict[str, str] | None = None
    annotations: dict[str, str] | None = None


class ClusterSpec(managed.Spec):
    for_provider: ClusterParameters


class Cluster(
    managed.Resource,
    api="cluster.argocd.crossplane.io/v1alpha1",
    scope="Cluster",
    define=True,
    categories=CATEGORIES,
):
    """A Kubernetes cluster that Argo CD can deploy to."""

    spec: ClusterSpec


def server_of(cluster: Cluster) -> str:
    """The cluster's URL. One from a kubeconfig reaches the spec only by late initialisation."""
    return _given_server(cluster) or cluster.external_location.get("server", "")


def _given_server(cluster: Cluster) -> str:
    return (cluster.spec.for_provider.server or "").rstrip("/")


def name_of(cluster: Cluster) -> str:
    return cluster.spec.for_provider.name or cluster.external_name


class Clusters(managed.External[Cluster, ArgoApi]):
    repeatable = True
    late = ("server", "name", "namespaces", "shard")
    shared = ("labels", "annotations")
    hidden = (
        "config.username",
        "config.password",
        "config.bearerToken",
        "config.execProviderConfig",
        "config.awsAuthConfig",
        "config.tlsClientConfig.caData",
        "config.tlsClientConfig.certData",
        "config.tlsClientConfig.keyData",
        "config.tlsClientConfig.serverName",
    )
    # Argo CD runs the command, or logs in as itself, and sends the token to the given server.
    privileged = ("config.execProviderConfig", "config.awsAuthConfig")
    uses = (managed.Use("project", "Project", within=True),)

    _kubeconfig: tuple[str, Json] | None = None

    @classmethod
    def identify(cls, name: str, location: Mapping[str, str]) -> list[str]:
        return [location.get("server", "")]

    def default_name(self) -> str:
        """Argo CD chooses the name, unless the cluster is to be found by name.

        No name is guessed here, because references to this object would keep the guess.
        """
        given = self.resource.spec.for_provider
        by_url = given.server or given.config.kubeconfig_secret_ref
        return "" if by_url else self.resource.metadata.name

    async def locate(self) -> dict[str, str]:
        server = _given_server(self.resource) or (await self._from_kubeconfig())[0]
        return {"server": server} if server else {}

    async def desired(self) -> Json:
        given, (server, base) = self.parameters["config"], await self._from_kubeconfig()
        if server and _given_server(self.resource) not in ("", server):
            raise caulk.ConfigError("the kubeconfig is for another server than forProvider.server")
        config = without(given, [*_LOGIN_REFS, "kubeconfigSecretRef"])
        for key, field in _LOGIN_REFS.items():
            if ref := given.get(key):
                config[field] = line(await self.secret(ref), key)
        tls = given.get("tlsClientConfig") or {}
        config["tlsClientConfig"] = without(tls, _TLS_REFS)
        for key, field in _TLS_REFS.items():
            if ref := tls.get(key):
                config["tlsClientConfig"][field] = base64.b64encode(await self.secret(ref)).decode()
        self._conceal(config)
        return {**self.parameters, **await self.locate(), "config": merged(base, config)}

    def normalize(self, state: Json) -> Json:
        form: Json = explicit({**state, "name": state.get("name") or state.get("server")})
        return form

    async def observe(self) -> managed.Observation | None:
        server, project = self.location.get("server"), self.resource.spec.for_provider.project or ""
        # The cluster may still be in the project in which it was last seen.
        projects = project, self.remembered.get("project", project)
        found = await self.client.find_guarded(
            "clusters",
            server or self.name,
            has="server",
            query={} if server else {"id.type": "name"},
            subjects={"/".join(filter(None, [each, server or "*"])) for each in projects},
            # Argo CD decodes a server without slashes twice, and so may find another cluster.
            is_it=lambda found: server in (None, found["server"].rstrip("/")),
        )
        if found is None:
            return None
        self._adopt(found)
        return managed.Observation(without(found, _OBSERVED), status=self._status(found))

    async def create(self, wanted: Json) -> None:
        if not wanted.get("server"):
            raise managed.Refused("give forProvider.server, or config.kubeconfigSecretRef")
        self._adopt(await self.client.call("POST", "clusters", body=wanted))

    async def update(self, wanted: Json) -> None:
        server = self.location["server"]
        self._adopt(await self.client.call("PUT", "clusters", server, body=wanted))

    async def delete(self) -> bool:
        """Deletes by URL, because deleting by name would remove every cluster of that name."""
        server = self.location["server"]
        try:
            await self.client.call("DELETE", "clusters", server)
        except Rejected as error:
            if server != IN_CLUSTER or "not found" not in error.message:
                raise
        # Argo CD goes on showing its own cluster after a delete, with default settings.
        return server == IN_CLUSTER

    def _adopt(self, found: Json) -> None:
        self.name = found.get("name") or self.name
        self.location = self.location or {"server": found["server"]}
        self.remembered["project"] = found.get("project", "")

    def _conceal(self, config: Json) -> None:
        for part in (config, config["tlsClientConfig"]):
            for field in ("bearerToken", "password", "keyData"):
                if isinstance(value := part.get(field), str):
                    self.conceal(value)

    def _status(self, found: Json) -> Json:
        info, before = found.get("info") or {}, self.resource.status.at_provider or {}
        was = before.get("connectionState", {}).get("connectionState")
        status = {
            "applicationsCount": int(info.get("applicationsCount") or 0),
            "serverVersion": info.get("serverVersion"),
            "connectionState": connection_state(info.get("connectionState"), was),
        }
        return {
            "connectionState": {key: value for key, value in status.items() if value is not None}
        }

    async def _from_kubeconfig(self) -> tuple[str, Json]:
        ref = self.resource.spec.for_provider.config.kubeconfig_secret_ref
        if ref and not self._kubeconfig:
            server, config = kubeconfigs.read(await self.secret(ref))
            self._conceal(config)
            self._kubeconfig = server.rstrip("/"), config
        return self._kubeconfig or ("", {})
