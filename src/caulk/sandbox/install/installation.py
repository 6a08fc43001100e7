"""An operator's installation in a sandbox, with commands running in place of its images."""

import asyncio
import shlex
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Self

from yarl import URL

from caulk.formats.manifests import Manifest
from caulk.kube.client import Client, api_of
from caulk.kube.codec import Json
from caulk.kube.errors import UnknownKind, Unreachable, UsageError
from caulk.kube.kinds import Kind
from caulk.sandbox.control_plane import nodes_of, wait_for_crds
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.install import namespaces, rights, variables, webhooks
from caulk.sandbox.install.aggregation import until_aggregated
from caulk.sandbox.install.applying import Applier, key_of
from caulk.sandbox.install.cert_manager import CertManager
from caulk.sandbox.install.container import Container
from caulk.sandbox.install.filesystem import Mount
from caulk.sandbox.install.pods import Pod, pod_of
from caulk.sandbox.install.program import Program, find_deployment
from caulk.sandbox.install.readiness import NotReady, until_solved, why_not_ready
from caulk.sandbox.install.references import MissingSource, References
from caulk.sandbox.install.services import Services
from caulk.sandbox.install.tasks import Tasks
from caulk.sandbox.loopback import HOST
from caulk.sandbox.operator_process import Ended
from caulk.sandbox.proxy import Proxy, Request
from caulk.sandbox.proxy.proxy import forbidden_listeners
from caulk.sandbox.workspace import Workspace

_RETRY = 0.1
_INIT_RESTARTS = 2


class StandInFailed(SandboxError):
    """A program beside the operator has ended, or did not become ready."""


class Installation:
    """Applies the manifests and starts the stand-ins, in an `async with` block.

    `start` then runs the operator. `extra` are further manifests, whose kinds must come to exist.
    Every program can write to the folders that are `shared`.
    """

    operator: Container

    def __init__(
        self,
        proxy: Proxy,
        manifests: Sequence[Manifest],
        operator: Program,
        *,
        stand_ins: Sequence[Program] = (),
        extra: Sequence[Manifest] = (),
        shared: Sequence[Path] = (),
        note: Callable[[str], None] = lambda _: None,
        patience: float = 60,
    ) -> None:
        self.patience = patience
        """The seconds for which an idle program is waited for."""
        self.stand_ins: list[Container] = []
        self.missing_rules: list[rights.MissingRule] = []
        """The rules for want of which the API server has refused the operator, each once."""
        self.on_missing_rule: Callable[[rights.MissingRule, Request], None] = lambda *_: None
        self._proxy, self._plane, self._note = proxy, proxy.control_plane, note
        self._programs, self._extra = [*stand_ins, operator], extra
        self._shared = shared
        self._deployments = [
            find_deployment([*manifests, *extra], each.deployment) if each.deployment else None
            for each in stand_ins
        ] + [find_deployment(manifests, operator.deployment)]
        running = [*filter(None, self._deployments)]
        self._manifests = webhooks.without_unserved(
            [*manifests, *extra], running, (HOST, "localhost"), note
        )
        self._changed = asyncio.Event()
        self._prepared: list[Container] = []
        self._preparing = asyncio.Lock()

    async def __aenter__(self) -> Self:
        if not namespaces.is_inside():
            raise UsageError(
                "an installation runs only in a private network: start its control plane after "
                "install.enter(), or inside install.confined()"
            )
        async with AsyncExitStack() as cleanup:
            await self._set_up(cleanup)
            self._cleanup = cleanup.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._cleanup.aclose()

    @property
    def tokens(self) -> set[str]:
        """The service accounts' tokens that the programs were given."""
        return {token for each in self._prepared if each.pod for token in each.pod.tokens.values()}

    @property
    def applied(self) -> list[Json]:
        """What the server has made of the `extra` manifests."""
        found = (self._applier.applied.get(key_of(each.object)) for each in self._extra)
        return [each for each in found if each and not webhooks.is_configuration(each)]

    @property
    def workloads_not_run(self) -> list[str]:
        """The names of the Deployments, StatefulSets and DaemonSets for which no program stands."""
        run = {key_of(each.object) for each in self._deployments if each}
        return [
            each.object["metadata"]["name"]
            for each in self._manifests
            if each.object["apiVersion"] == "apps/v1" and key_of(each.object) not in run
        ]

    @property
    def not_run(self) -> list[str]:
        """The containers of the operator's pod for which no program stands."""
        pod = self.operator.pod
        assert pod
        run = {each.spec["name"] for each in (*self.stand_ins, self.operator) if each.pod is pod}
        every = (*pod.object["spec"].get("initContainers", ()), *pod.object["spec"]["containers"])
        return [each["name"] for each in every if each["name"] not in run]

    async def start(self) -> None:
        """Starts the operator, or starts it again after `kill`, and waits until it is ready."""
        self.operator.process.start()
        await self.until_ready()
        if deferred := self._applier.deferred:
            needed = {key_of(each.object) for each in self._extra}
            await self.until_served(_kind(m) for m in deferred if key_of(m.object) in needed)
            await self._applier.apply_deferred()

    async def until_ready(self) -> None:
        """Waits until the operator's probes pass, and the API server could call its webhooks."""
        await self._until_ready(self.operator)

    async def until_served(self, kinds: Iterable[Kind]) -> None:
        """Waits for the CRDs that the operator creates, until garbage collection knows them too."""
        wanted = set(kinds)

        async def unserved() -> str | None:
            for kind in wanted:
                try:
                    await api_of(self._client).endpoint(kind)
                except UnknownKind:
                    return f"{kind} has no CRD, and the operator has not made one"
            return None

        await self._until(self.operator, unserved)
        await asyncio.to_thread(wait_for_crds, self._plane)

    def check(self) -> None:
        """Raises if a stand-in has ended, or if volumes and Services are no longer kept up."""
        self._tasks.check()
        for each in self.stand_ins:
            if each in self._prepared and not each.runs_to_completion:
                try:
                    each.process.check()
                except Ended as error:
                    raise _stand_in_failed(each, error) from None

    async def _set_up(self, cleanup: AsyncExitStack) -> None:
        workspace = Workspace()
        cleanup.callback(workspace.close)
        client = self._client = await cleanup.enter_async_context(
            Client(self._plane.kubeconfig, field_manager="caulk-install")
        )
        self._tasks = Tasks()
        self._services = Services(
            client, self._tasks, workspace.directory, self._proxy.url, self._note
        )
        cleanup.push_async_callback(self._tasks.close)
        cleanup.callback(self._services.close)
        self._references = References(client, self._tasks, self._changed.set)
        self._certificates = CertManager(client, self._references, self._manifests)
        self._applier = Applier(
            self._plane, client, self._certificates, self._manifests, self._note
        )
        await self._applier.apply_most()
        if nodes_of(self._plane):  # Without nodes, no controller aggregates roles.
            await until_aggregated(client)
        containers = self._services.containers = await self._containers(workspace.directory)
        *self.stand_ins, self.operator = containers
        for each in containers:
            cleanup.callback(each.process.kill)
        await self._applier.apply_webhooks()
        await self._services.start()
        self._certificates.follow(self._tasks, self._changed.set)
        self._tasks.start(self._keep_up_to_date())
        forbidden_listeners(self._proxy).append(self._refused)
        cleanup.callback(forbidden_listeners(self._proxy).remove, self._refused)
        for each in containers:
            async with self._preparing:
                await self._prepare(each)
            self._prepared.append(each)
            if each is not self.operator:
                await self._start_stand_in(each)
        self._describe()

    async def _containers(self, folder: Path) -> list[Container]:
        shared = [self._services.hosts_file]
        shared += (Mount("bind", str(each), str(each)) for each in self._shared)
        pods: dict[str, Pod] = {}
        containers = []
        for index, deployment in enumerate(self._deployments):
            own, key = folder / str(index), key_of(deployment.object) if deployment else ""
            if deployment and key not in pods:
                pods[key] = Pod(
                    await pod_of(self._client, self._applier.applied[key]),
                    self._client,
                    self._references,
                    own / "volumes",
                    self._plane.authority.certificate,
                    self._note,
                )
            containers.append(Container(self._programs[index], pods.get(key), own, shared))
        return containers

    def _describe(self) -> None:
        pod = self.operator.pod
        assert pod
        self._note(
            f"The operator runs as the container {self.operator.spec['name']} of the pod "
            f"{pod.namespace}/{pod.object['metadata']['name']}: {shlex.join(self.operator.command)}"
        )
        if others := self.not_run:
            self._note(f"These containers of its pod are not run: {', '.join(others)}.")

    async def _prepare(self, container: Container) -> None:
        # Only the operator goes through the proxy, so that all that is recorded is its own.
        server = self._proxy.url if container is self.operator else self._plane.url
        ports = [{"name": "https", "port": URL(server).port}]
        services: list[Json] = [
            {"metadata": {"name": "kubernetes"}, "spec": {"clusterIP": HOST, "ports": ports}}
        ]
        if container.pod and container.pod.object["spec"].get("enableServiceLinks", True):
            local = self._services.in_namespace(container.pod.namespace)
            services[:0] = [each for each in local if each["metadata"]["name"] != "kubernetes"]
        links = variables.service_variables(services)
        await container.prepare(self._references, links, server, self._plane.authority.certificate)

    async def _keep_up_to_date(self) -> None:
        while True:
            await self._changed.wait()
            self._changed.clear()
            try:
                await self._certificates.inject_all()
                for each in list(self._prepared):
                    # Like the kubelet, it keeps the last files of a source that has gone.
                    with suppress(MissingSource):
                        async with self._preparing:
                            await self._prepare(each)
            except Unreachable:  # A test may have stopped the API server for a while.
                await asyncio.sleep(_RETRY)
                self._changed.set()

    async def _start_stand_in(self, container: Container, restarts: int = _INIT_RESTARTS) -> None:
        async def running() -> str | None:
            return "it has not ended"

        container.process.start()
        try:
            if container.runs_to_completion:
                await self._until(container, running)
            else:
                await self._until_ready(container)
        except (Ended, NotReady) as error:
            status = container.process.program.status if container.runs_to_completion else None
            if status == 0:
                return
            if status is None or not restarts:
                raise _stand_in_failed(container, error) from None
            # The kubelet would restart it, and one that uses a CRD as it makes it counts on that.
            name = container.spec["name"]
            self._note(f"The init container {name} ended with status {status}, and was restarted.")
            container.process.kill()
            await asyncio.to_thread(wait_for_crds, self._plane)
            await self._start_stand_in(container, restarts - 1)

    async def _until_ready(self, container: Container) -> None:
        await self._until(container, lambda: why_not_ready(container, self._client, self._services))

    async def _until(
        self, container: Container, problem: Callable[[], Awaitable[str | None]]
    ) -> None:
        def checked() -> Awaitable[str | None]:
            if container is self.operator:
                self.check()
            return problem()

        await until_solved(checked, container.process, self.patience)

    def _refused(self, request: Request, reply: bytes) -> None:
        for rule in rights.missing_rules(request, reply):
            if rule not in self.missing_rules:
                self.missing_rules.append(rule)
                self.on_missing_rule(rule, request)


def _kind(manifest: Manifest) -> Kind:
    return Kind(manifest.object["apiVersion"], manifest.object["kind"])


def _stand_in_failed(container: Container, error: Exception) -> StandInFailed:
    what = str(error).replace("the operator", f"the stand-in {container.program.command[0]}", 1)
    output = container.process.output.strip()
    return StandInFailed(
        f"{what}. " + (f"Its last output:\n{output}" if output else "It has printed nothing.")
    )
