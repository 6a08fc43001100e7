"""An operator under test, with all that works on it and measures it."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.secrecy import spellings
from caulk.sandbox.control_plane import ControlPlane, nodes_of
from caulk.sandbox.install import Installation
from caulk.sandbox.operator_process import OperatorProcess
from caulk.sandbox.proxy import Proxy
from caulk.soak import cluster_setup, samples
from caulk.soak.budget import Budget
from caulk.soak.command import last_lines, sandboxed
from caulk.soak.installed import installed
from caulk.soak.instruments import Instruments
from caulk.soak.journal import Journal
from caulk.soak.liveness import LivenessCheck
from caulk.soak.plan import Preset, SoakPlan
from caulk.soak.report.model import SoakFinding
from caulk.soak.signals import go, python
from caulk.soak.signals.objects import ObjectTracker
from caulk.soak.signals.traffic import Traffic
from caulk.soak.signals.web import Web
from caulk.soak.waiter import Waiter
from caulk.soak.workload import SampleCopy, Workload

_STARTING = 30
"""The idle seconds after which an operator that has made no request is given up."""


@dataclass(kw_only=True)
class Harness:
    plan: SoakPlan
    journal: Journal
    client: Client
    """The admin's client, which bypasses the proxy."""
    proxy: Proxy
    web: Web
    probes: Path
    operator: OperatorProcess
    traffic: Traffic
    objects: ObjectTracker
    waiter: Waiter
    instruments: Instruments
    workload: Workload
    liveness: LivenessCheck
    cleanup: AsyncExitStack
    installation: Installation | None = None
    standing: list[SampleCopy] = field(default_factory=list)
    """The copies of the samples that several phases in a row work on."""
    confirmed: dict[tuple[str, str], SoakFinding] = field(default_factory=dict)
    """The leaks that are confirmed, by signal and key, so that later phases need not prove them."""

    @property
    def preset(self) -> Preset:
        return self.plan.preset

    @property
    def budget(self) -> Budget:
        return Budget(self.plan, self.journal)

    async def start(self) -> bool:
        """Starts the operator, and says whether it has begun to list or watch something."""
        self.traffic.collect()
        before = self.traffic.seen.copy()
        if self.installation:
            await self.installation.start()
        else:
            self.operator.start()
        looking = await self.waiter.until(
            lambda: any(key.startswith(("list ", "watch ")) for key in self.traffic.seen - before),
            _STARTING,
        )
        await self.waiter.idle(0.3)
        await self.waiter.settle()
        return looking

    async def ensure_standing(self) -> list[SampleCopy]:
        if not self.standing:
            self.standing = await self.workload.create()
        return self.standing

    async def make_room(self) -> None:
        """Deletes the standing copy if a new one would need its names."""
        if self.workload.own_names:
            await self.clear(backing_off=True)

    async def clear(self, *, backing_off: bool = False) -> None:
        standing, self.standing = self.standing, []
        await self.workload.delete(standing, backing_off=backing_off)


def follow_faked_kinds(plan: SoakPlan, objects: ObjectTracker) -> None:
    for fake in plan.scenario.status:
        if not objects.follow_all(fake.kind):
            raise UsageError(f"the scenario gives a status to {fake.kind!r}, which is no kind")


@asynccontextmanager
async def assembled(
    plan: SoakPlan, plane: ControlPlane, journal: Journal
) -> AsyncIterator[Harness]:
    """Sets up everything around the operator, without starting it, and kills it at the end."""

    def keep_secret(secret: Json) -> None:
        journal.secrets.update(spellings(secret))

    async def hear(obj: Json) -> None:
        if obj["kind"] == "Secret" and samples.UNRELATED not in obj["metadata"].get("labels", ()):
            keep_secret(obj)
        await cluster_setup.fake_status(client, plan.scenario.status, obj, journal.note)

    def end() -> None:
        operator.kill()
        journal.draft.output = last_lines(operator.output, journal.secrets)

    async with AsyncExitStack() as cleanup:
        client = await cleanup.enter_async_context(
            Client(plane.kubeconfig, field_manager="caulk-soak")
        )
        proxy = await cleanup.enter_async_context(Proxy(plane))
        probes = plane.directory / "probes"
        variables = python.variables(probes) | go.variables()
        installation = None
        if plan.installation:
            await cluster_setup.make_namespaces(client, plan.samples)
            installation = await cleanup.enter_async_context(
                installed(plan, proxy, journal, probes, variables)
            )
            operator, applied = installation.operator.process, installation.applied
        else:
            applied = await cluster_setup.apply_manifests(
                client, plan.manifests, plan.samples, journal.note
            )
            operator = sandboxed(plan.command, proxy.kubeconfig, plane.directory, variables)
        web = await cleanup.enter_async_context(Web(token=plane.token, trust=False))
        objects = ObjectTracker(client, hear, journal.draft)
        cleanup.push_async_callback(objects.stop)
        await objects.discover()
        objects.follow("", "secrets")
        if not installation:  # An installed operator may yet create the kinds.
            follow_faked_kinds(plan, objects)

        traffic = Traffic(proxy, objects, keep_secret)
        waiter = Waiter(operator, traffic)
        waiter.follow_workloads(nodes_of(plane), journal.note)
        instruments = Instruments(journal, traffic, objects)
        workload = Workload(plan, client, objects, waiter, journal, applied)
        if installation:
            workload.absent.names = installation.workloads_not_run
        else:
            workload.own_names = await cluster_setup.check_samples(client, plan.samples)
        liveness = LivenessCheck(
            journal, traffic, objects, waiter, instruments, workload, plan.preset.grace
        )
        try:
            yield Harness(
                plan=plan,
                journal=journal,
                client=client,
                proxy=proxy,
                web=web,
                probes=probes,
                operator=operator,
                traffic=traffic,
                objects=objects,
                waiter=waiter,
                instruments=instruments,
                workload=workload,
                liveness=liveness,
                cleanup=cleanup,
                installation=installation,
            )
        finally:
            traffic.collect()
            end()
