"""One soak run, from starting the sandbox to the report."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress

from caulk.kube import loop
from caulk.kube.errors import ApiError, Error, UsageError
from caulk.kube.secrecy import spellings
from caulk.sandbox.control_plane import ControlPlane
from caulk.soak import setting
from caulk.soak.journal import Journal, Progress
from caulk.soak.phases import churn, clusters, crds, faults, opening, steady, unrelated
from caulk.soak.plan import Plan
from caulk.soak.report.model import Finding, Report
from caulk.soak.rig import Rig, assembled
from caulk.soak.scenario import PHASES
from caulk.soak.signals.source import Unreadable
from caulk.soak.stopping import Stop
from caulk.soak.subject import Ended, last_lines

_PHASES: dict[str, Callable[[Rig], Awaitable[None]]] = {
    "rest": steady.rest,
    "repeat": steady.repeat,
    "flap": steady.flap,
    "failing": steady.failing,
    "churn": churn.churn,
    "clusters": clusters.clusters,
    "crds": crds.crds,
    "unrelated": unrelated.unrelated,
    "namespace": churn.namespace,
    "faults": faults.faults,
    "restart": faults.restart,
}
_WITHOUT_SAMPLES = ("clusters", "crds")
_LINES_SHOWN = 15
_SPARE_THE_CPU = {"GOGC": "400"}
_SERVER_FLAGS = ("--enable-priority-and-fairness=false",)


def soak(plan: Plan, stop: Stop, show: Callable[[Progress], None]) -> Report:
    """Raises `UsageError` if the run cannot begin. Once it has, it always ends in a report."""
    journal = Journal(" ".join(plan.command), plan.pace.name, plan.scenario.allow, show)
    for manifest in (*plan.manifests, *plan.samples):
        if manifest.object["kind"] == "Secret":
            journal.secrets.update(spellings(manifest.object))
    journal.step("starting etcd, kube-apiserver and kube-controller-manager")
    refusal = None
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        with stop.by_exception():
            plane = _start_sandbox(plan, journal, stack)
        journal.secrets.add(plane.token)
        refusal = loop.run(stop.guard(_run(plan, plane, journal)))
    if refusal:
        raise UsageError(journal.safe(refusal))
    if stop.asked:
        journal.doubt(f"the run was interrupted in the phase {journal.phase}")
    begun = [period.name for period in journal.draft.phases]
    for phase in PHASES:
        if phase in plan.scenario.skip:
            journal.unmeasured(phase, "the scenario skips it")
        elif phase not in begun:
            journal.unmeasured(phase, "the run ended before it")
    return journal.report()


def _start_sandbox(plan: Plan, journal: Journal, stack: ExitStack) -> ControlPlane:
    definitions = setting.definitions(plan.manifests, journal.note)
    try:
        return stack.enter_context(
            ControlPlane(crds=definitions, api_server_flags=_SERVER_FLAGS, variables=_SPARE_THE_CPU)
        )
    except ApiError as error:
        raise UsageError(f"the server refuses a CRD of --apply: {error}") from None


async def _run(plan: Plan, plane: ControlPlane, journal: Journal) -> str | None:
    """Returns why the input is wrong, if it turns out to be."""
    async with assembled(plan, plane, journal) as rig:
        try:
            async with asyncio.timeout(
                None if math.isinf(plan.timeout) else plan.timeout - journal.now
            ):
                await _conduct(rig)
        except TimeoutError:
            journal.doubt(f"the time was up in the phase {journal.phase}")
        except Error as error:
            return await _excuse(rig, error)
    return None


async def _conduct(rig: Rig) -> None:
    journal = rig.journal
    with journal.during("start"):
        if not await opening.start(rig):
            journal.doubt("the operator never called the API server that KUBECONFIG names")
            return
    with journal.during("samples"):
        takes_samples = await opening.introduce(rig)
    phases = [name for name in PHASES if name not in rig.plan.scenario.skip]
    # A restart would hide that the operator had stopped reacting.
    last_of_a_process = {*phases[-1:], *[name for name in phases if name != "restart"][-1:]}
    for name in phases:
        if not takes_samples and name not in _WITHOUT_SAMPLES:
            journal.unmeasured(name, "the operator did nothing about the samples")
            continue
        with journal.during(name), rig.clock.forgetting(unless=name == "rest"):
            await _PHASES[name](rig)
            if name in last_of_a_process:
                await rig.pulse.take()
    if not takes_samples:
        journal.doubt("the operator did nothing about the samples")


async def _excuse(rig: Rig, error: Error) -> str | None:
    """Records why the run cannot go on. A source that fails may be the first sign of a crash."""
    journal = rig.journal
    try:
        if isinstance(error, Unreadable):
            await rig.clock.sleep(1)
    except Ended as ended:
        error = ended
    if isinstance(error, UsageError) or (isinstance(error, Ended) and journal.phase == "start"):
        last = last_lines(rig.subject.output, journal.secrets)[-_LINES_SHOWN:]
        said = ["Its last output:", *(f"  {line[:250]}" for line in last)]
        return "\n".join([f"{error}.", *(said if last else ["It has printed nothing."])])
    if isinstance(error, Ended):
        faults = [f for f in journal.draft.faults if f.end >= journal.now - 5][-1:]
        evidence = [f"The last fault before it: {fault.name}." for fault in faults]
        journal.found(
            Finding(
                kind="crash",
                phase=journal.phase,
                signal="process",
                culprit=str(error),
                evidence=evidence,
            )
        )
    else:
        journal.doubt(f"the run could not go on in the phase {journal.phase}: {error}")
    return None
