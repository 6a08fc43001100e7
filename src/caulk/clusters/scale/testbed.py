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
from caulk.clusters.scale.faults import FaultInjector
from caulk.clusters.scale.process import ScaleOperator
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.proxy import Proxy

_NAMESPACE = caulk.Kind("v1", "Namespace")
_CRD = caulk.Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")


@dataclass(frozen=True, slots=True)
class Testbed:
    client: caulk.Client
    """This client works in the test's own namespace, and bypasses the proxy's faults."""
    controllers: ScaleOperator
    provider: ScaleOperator
    faults: FaultInjector | None

    @property
    def operators(self) -> Sequence[ScaleOperator]:
        return self.controllers, self.provider


@asynccontextmanager
async def set_up(server: ControlPlane | Path, *, faults: bool, seed: int) -> AsyncIterator[Testbed]:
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
        injected = None
        if faults:
            assert isinstance(server, ControlPlane)
            proxy = await stack.enter_async_context(Proxy(server))
            kubeconfig, injected = proxy.kubeconfig, FaultInjector(proxy, client, seed)
        flags = [f"--kubeconfig={kubeconfig}", f"--namespace={namespace}"]
        operators = [ScaleOperator(command, flags) for command in ("run", "provider")]
        for each in operators:
            stack.callback(each.kill)
        async with asyncio.TaskGroup() as starting:
            for each in operators:
                starting.create_task(each.start_serving())
        yield Testbed(client, operators[0], operators[1], injected)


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
