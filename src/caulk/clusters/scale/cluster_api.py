"""Runs Cluster API's own core and bootstrap controllers, with their webhooks, on a sandbox."""

import asyncio
import json
import re
from collections.abc import Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from yarl import URL

import caulk
from caulk.clusters.api import definitions
from caulk.clusters.api.base import Json
from caulk.formats.manifests import Manifest, read_manifests
from caulk.sandbox import install
from caulk.sandbox.install.webhooks import client_configs, is_configuration
from caulk.sandbox.proxy import Proxy


class Manager(NamedTuple):
    """One of Cluster API's programs. They share one network, so each has ports of its own."""

    name: str
    config: str
    """Its Kustomize folder in the source."""
    deployment: str
    webhook_port: int
    health_port: int
    metrics_port: int
    controllers: tuple[str, ...]
    """Its controllers that write, by the names in their flags for concurrency."""


CORE = Manager(
    "core",
    "core/config",
    "capi-controller-manager",
    9443,
    9440,
    8443,
    (
        "cluster",
        "clustertopology",
        "machine",
        "machineset",
        "machinedeployment",
        "machinehealthcheck",
    ),
)
BOOTSTRAP = Manager(
    "bootstrap",
    "bootstrap/kubeadm/config",
    "capi-kubeadm-bootstrap-controller-manager",
    9444,
    9441,
    8444,
    ("kubeadmconfig",),
)

WORKERS = 10
"""As many as each of caulk's controllers has. With their default of 50 or 100, a small machine's
API server falls so far behind that requests time out.
"""

_SIMULATED = ("controlplane/kubeadm/config", "test/infrastructure/docker/config")
"""The providers for which caulk stands in, and of which only the CRDs are installed."""
_VARIABLE = re.compile(r"\$\{(\w+):=([^}]*)\}")
_VARIABLES = {"CLUSTER_TOPOLOGY": "true", "CAPI_INSECURE_DIAGNOSTICS": "true"}
_AGGREGATED = "cluster.x-k8s.io/aggregate-to-manager"


@dataclass(frozen=True, slots=True)
class ClusterApiRelease:
    """A checkout of Cluster API, and the two programs that were built from it."""

    source: Path
    core: Path
    bootstrap: Path

    def __post_init__(self) -> None:
        for folder in (CORE.config, BOOTSTRAP.config, *_SIMULATED):
            if not (self.source / folder).is_dir():
                raise caulk.UsageError(
                    f"{self.source} is not the source of Cluster API 1.14: it has no {folder}"
                )
        for program in (self.core, self.bootstrap):
            install.Program([str(program.absolute())])

    def crds(self) -> list[Json]:
        """Its CRDs for the kinds that caulk knows, made fit for a server without its webhooks."""
        return [each.object for each in self._crds(CORE.config, BOOTSTRAP.config, *_SIMULATED)]

    def manifests(self) -> list[Manifest]:
        """What `clusterctl init` would install, with topologies on and no leader election."""
        found = list(self._crds(*_SIMULATED))
        for manager in (CORE, BOOTSTRAP):
            for each in install.read_installation(self.source / manager.config / "default"):
                if each.object["kind"] == "Deployment":
                    each = Manifest(_configured(each.object, manager), each.origin)
                _call_directly(each.object, manager)
                found.append(each)
        _aggregate([each.object for each in found if each.object["kind"] == "ClusterRole"])
        return found

    def _crds(self, *folders: str) -> Iterator[Manifest]:
        known = {kind.__name__ for kind in definitions.KINDS} | {"MachinePool"}
        for folder in folders:
            for each in read_manifests(self.source / folder / "crd/bases"):
                if each.object["spec"]["names"]["kind"] in known:
                    yield Manifest(definitions.prepared(each.object), each.origin)


def _configured(deployment: Json, manager: Manager) -> Json:
    text = _VARIABLE.sub(lambda it: _VARIABLES.get(it[1], it[2]), json.dumps(deployment))
    configured: Json = json.loads(text)
    [container] = configured["spec"]["template"]["spec"]["containers"]
    container["args"] += [
        "--leader-elect=false",
        f"--webhook-port={manager.webhook_port}",
        f"--health-addr=127.0.0.1:{manager.health_port}",
        f"--diagnostics-address=127.0.0.1:{manager.metrics_port}",
        *(f"--{each}-concurrency={WORKERS}" for each in manager.controllers),
    ]
    ports = {
        "webhook-server": manager.webhook_port,
        "healthz": manager.health_port,
        "metrics": manager.metrics_port,
    }
    for port in container["ports"]:
        port["containerPort"] = ports[port["name"]]
    return configured


def _call_directly(obj: Json, manager: Manager) -> None:
    """Gives the webhooks' Service the program's own port, so that nothing has to relay its calls.

    A relay would share the event loop of the proxy, and under load make the webhooks time out.
    """
    for config in client_configs(obj):
        config["service"]["port"] = manager.webhook_port
    for port in obj["spec"]["ports"] if obj["kind"] == "Service" else ():
        if port["targetPort"] == "webhook-server":
            port["port"] = manager.webhook_port


def _aggregate(roles: list[Json]) -> None:
    """Fills in the aggregated role, since a sandbox without nodes has no controller for that."""
    parts = [each for each in roles if _AGGREGATED in each["metadata"].get("labels", {})]
    for role in roles:
        if role.pop("aggregationRule", None):
            role["rules"] = [rule for each in parts for rule in each["rules"]]


class ClusterApi:
    """Installs and runs both programs in an `async with` block, which needs `install.enter()`.

    They call the API server through the proxy, unless `proxied` is false. Leaving the block ends
    them and deletes their admission webhooks, which would refuse every write. Their CRDs stay.
    """

    def __init__(self, proxy: Proxy, release: ClusterApiRelease, *, proxied: bool = True) -> None:
        self.containers: dict[Manager, install.Container] = {}
        self._proxy, self._release = proxy, release
        self._server = proxy.url if proxied else proxy.control_plane.url

    async def __aenter__(self) -> Self:
        manifests = await asyncio.to_thread(self._release.manifests)
        core = self._program(self._release.core, CORE)
        bootstrap = self._program(self._release.bootstrap, BOOTSTRAP)
        async with AsyncExitStack() as cleanup:
            cleanup.push_async_callback(self._delete_webhooks, manifests)
            self.installation = await cleanup.enter_async_context(
                install.Installation(self._proxy, manifests, core, stand_ins=[bootstrap])
            )
            self.containers = {
                CORE: self.installation.operator,
                BOOTSTRAP: self.installation.stand_ins[0],
            }
            try:
                await self.installation.start()
            except caulk.Error as error:
                output = self.containers[CORE].process.output[-2000:]
                raise caulk.Error(f"Cluster API did not start: {error}\n{output}") from None
            self._cleanup = cleanup.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._cleanup.aclose()

    def _program(self, path: Path, manager: Manager) -> install.Program:
        login = {"KUBERNETES_SERVICE_PORT": str(URL(self._server).port)}
        return install.Program([str(path.absolute())], deployment=manager.deployment, env=login)

    async def _delete_webhooks(self, manifests: list[Manifest]) -> None:
        async with caulk.Client(self._proxy.control_plane.kubeconfig) as client:
            for each in manifests:
                if is_configuration(each.object):
                    await client.delete(each.object)
