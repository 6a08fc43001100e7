"""Everything that a scale test runs on, which is all taken down at its end."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import caulk
from caulk.clusters.api.base import Json
from caulk.clusters.api.definitions import KINDS
from caulk.clusters.scale.cluster_api import ClusterApi, ClusterApiRelease
from caulk.clusters.scale.faults import FaultInjector
from caulk.clusters.scale.process import ManagerProcess, MeasuredProcess, ScaleOperator
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.proxy import Proxy

_NAMESPACE = caulk.Kind("v1", "Namespace")
_CRD = caulk.Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")


@dataclass(frozen=True, slots=True)
class Testbed:
    client: caulk.Client
    """This client works in the test's own namespace, and bypasses the proxy's faults."""
    controllers: Sequence[MeasuredProcess]
    """What is tested: `caulk clusters run`, or Cluster API's two programs."""
    control_plane: ScaleOperator | None
    """The simulated control plane runs by itself only beside Cluster API's programs."""
    provider: ScaleOperator
    faults: FaultInjector | None

    @property
    def operators(self) -> Sequence[MeasuredProcess]:
        return *self.controllers, *filter(None, [self.control_plane]), self.provider


@asynccontextmanager
async def set_up(
    server: ControlPlane | Path, *, faults: bool, seed: int, release: ClusterApiRelease | None
) -> AsyncIterator[Testbed]:
    """`server` is a sandbox, or the kubeconfig of a cluster that has the CRDs."""
    namespace = f"caulk-scale-{secrets.token_hex(3)}"
    kubeconfig = server if isinstance(server, Path) else server.kubeconfig
    async with AsyncExitStack() as stack:
        client = caulk.Client(kubeconfig, namespace=namespace, field_manager="caulk-scale")
        await stack.enter_async_context(client)
        await _check_server(client)
        made = await client.create(_NAMESPACE(namespace))
        if isinstance(server, Path):
            stack.push_async_callback(_clear, client, made)
        injected, theirs = None, []
        if faults or release:
            assert isinstance(server, ControlPlane)
            proxy = await stack.enter_async_context(Proxy(server))
            if release:
                real = await stack.enter_async_context(ClusterApi(proxy, release, proxied=faults))
                theirs = [ManagerProcess(*each) for each in real.containers.items()]
            if faults:
                kubeconfig, injected = proxy.kubeconfig, FaultInjector(proxy, client, seed)
        flags = [f"--kubeconfig={kubeconfig}", f"--namespace={namespace}"]
        ours = ScaleOperator("control-plane" if theirs else "run", flags)
        provider = ScaleOperator("provider", flags)
        async with asyncio.TaskGroup() as starting:
            for each in (ours, provider):
                stack.callback(each.kill)
                starting.create_task(each.start_serving())
        yield Testbed(client, theirs or [ours], ours if theirs else None, provider, injected)


async def _check_server(client: caulk.Client) -> None:
    if (crd := await client.get(_CRD, "clusters.cluster.x-k8s.io")) is None:
        raise caulk.ConfigError("the server has no Clusters: apply `caulk clusters manifests`")
    if crd["spec"].get("conversion", {}).get("strategy") == "Webhook":
        raise caulk.ConfigError("Cluster API is installed there, and caulk must not run beside it")


async def _clear(client: caulk.Client, namespace: Json) -> None:
    """Removes finalizers from what a failed test leaves, since the controllers have ended."""
    await client.delete(namespace)
    for kind in KINDS:
        for obj in await client.list(kind.__kind__):
            if obj["metadata"].get("finalizers"):
                with suppress(caulk.NotFound):
                    await client.patch(obj, {"metadata": {"finalizers": None}})
