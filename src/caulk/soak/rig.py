"""An operator under test, with all that works on it and measures it."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.secrecy import spellings
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.proxy import Proxy
from caulk.soak import samples, setting
from caulk.soak.clock import Clock
from caulk.soak.instruments import Instruments
from caulk.soak.journal import Journal
from caulk.soak.plan import Pace, Plan
from caulk.soak.pulse import Pulse
from caulk.soak.report.model import Finding
from caulk.soak.signals import go, python
from caulk.soak.signals.objects import Objects
from caulk.soak.signals.traffic import Traffic
from caulk.soak.signals.web import Web
from caulk.soak.subject import Subject, last_lines
from caulk.soak.workload import Made, Workload

_STARTING = 30
"""Seconds of idleness after which an operator that has not called is given up."""


@dataclass(kw_only=True)
class Rig:
    plan: Plan
    journal: Journal
    client: Client
    """The admin's, and not through the proxy."""
    proxy: Proxy
    web: Web
    probes: Path
    subject: Subject
    traffic: Traffic
    objects: Objects
    clock: Clock
    instruments: Instruments
    workload: Workload
    pulse: Pulse
    cleanup: AsyncExitStack
    standing: list[Made] = field(default_factory=list)
    """Copies that several phases in a row work on."""
    convicted: dict[tuple[str, str], Finding] = field(default_factory=dict)
    """What has been found to leak, by signal and key, and need not be proved again."""

    @property
    def pace(self) -> Pace:
        return self.plan.pace

    async def start(self) -> bool:
        """Starts the operator, and says whether it has begun to list or watch something."""
        self.traffic.absorb()
        before = self.traffic.seen.copy()
        self.subject.start()
        looking = await self.clock.until(
            lambda: any(key.startswith(("list ", "watch ")) for key in self.traffic.seen - before),
            _STARTING,
        )
        await self.clock.idle(0.3)
        await self.clock.settle()
        return looking

    async def stand(self) -> list[Made]:
        if not self.standing:
            self.standing = await self.workload.create()
        return self.standing

    async def clear(self, *, blameless: bool = False) -> None:
        standing, self.standing = self.standing, []
        await self.workload.delete(standing, blameless=blameless)


@asynccontextmanager
async def assembled(plan: Plan, plane: ControlPlane, journal: Journal) -> AsyncIterator[Rig]:
    """The operator is not yet started."""

    def keep_secret(secret: Json) -> None:
        journal.secrets.update(spellings(secret))

    async def hear(obj: Json) -> None:
        if obj["kind"] == "Secret" and samples.UNRELATED not in obj["metadata"].get("labels", ()):
            keep_secret(obj)
        await setting.fake_status(client, plan.scenario.status, obj, journal.note)

    def end() -> None:
        subject.kill()
        journal.draft.output = last_lines(subject.output, journal.secrets)

    async with AsyncExitStack() as cleanup:
        client = await cleanup.enter_async_context(
            Client(plane.kubeconfig, field_manager="caulk-soak")
        )
        applied = await setting.furnish(client, plan.manifests, plan.samples, journal.note)
        proxy = await cleanup.enter_async_context(Proxy(plane))
        web = await cleanup.enter_async_context(Web(token=plane.token, trust=False))
        objects = Objects(client, hear)
        cleanup.push_async_callback(objects.stop)
        await objects.discover()
        objects.follow("", "secrets")
        for fake in plan.scenario.status:
            if not objects.follow_all(fake.kind):
                raise UsageError(f"the scenario gives a status to {fake.kind!r}, which is no kind")

        probes = plane.directory / "probes"
        variables = python.variables(probes) | go.variables()
        subject = Subject(plan.command, proxy.kubeconfig, plane.directory, variables)
        traffic = Traffic(proxy, objects, keep_secret)
        clock = Clock(subject, traffic)
        instruments = Instruments(journal, traffic, objects)
        workload = Workload(plan, client, objects, clock, journal, applied)
        pulse = Pulse(journal, traffic, objects, clock, instruments, workload, plan.pace.grace)
        try:
            yield Rig(
                plan=plan,
                journal=journal,
                client=client,
                proxy=proxy,
                web=web,
                probes=probes,
                subject=subject,
                traffic=traffic,
                objects=objects,
                clock=clock,
                instruments=instruments,
                workload=workload,
                pulse=pulse,
                cleanup=cleanup,
            )
        finally:
            traffic.absorb()
            end()
