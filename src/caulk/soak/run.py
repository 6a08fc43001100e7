"""One soak run, from starting the sandbox to the report."""

import asyncio
import math
from collections.abc import Callable
from contextlib import ExitStack, suppress

from caulk.kube import loop
from caulk.kube.errors import ApiError, Error, UsageError
from caulk.kube.secrecy import hide, spellings
from caulk.sandbox.control_plane import ControlPlane, nodes_of
from caulk.sandbox.install.installation import StandInFailed
from caulk.sandbox.install.readiness import NotReady
from caulk.sandbox.nodes.nodes import add_rule
from caulk.sandbox.nodes.rules import ExecAnswer, PodRule
from caulk.sandbox.operator_process import Ended
from caulk.soak import cluster_setup, findings
from caulk.soak.command import last_lines
from caulk.soak.harness import Harness, assembled
from caulk.soak.installed import circumstances
from caulk.soak.journal import Journal, Progress
from caulk.soak.phase_order import KILLING, PHASES, phase_function
from caulk.soak.phases import startup, trial
from caulk.soak.plan import SoakPlan
from caulk.soak.report.model import Report, SoakFinding, printable
from caulk.soak.signals.source import SignalUnreadable
from caulk.soak.stopping import Stop

_WITHOUT_SAMPLES = ("clusters", "crds")
_LINES_SHOWN = 15
_LINES_AFTER_EXIT = 2000
_SERVER_VARIABLES = {"GOGC": "400"}
_SERVER_FLAGS = ("--enable-priority-and-fairness=false",)
_NO_FILE = ExecAnswer(stderr="cat: a simulated pod has no files\n", exit_code=1)
_COMMANDS = PodRule(exec={"cat *": _NO_FILE, "* -c cat *": _NO_FILE, "*": ""})
"""Commands in pods succeed unless the scenario says otherwise, so that the operator gets on."""


def soak(plan: SoakPlan, stop: Stop, show: Callable[[Progress], None]) -> Report:
    """Runs a soak. It raises `UsageError` if it cannot begin, and otherwise ends in a report."""
    journal = Journal(" ".join(plan.command), plan.preset.name, plan.scenario.allow, show)
    for manifest in (*plan.installation, *plan.manifests, *plan.samples):
        if manifest.object["kind"] == "Secret":
            journal.secrets.update(spellings(manifest.object))
        journal.public.update(findings.api_names(manifest.object))
    journal.draft.grace, journal.draft.rest = plan.preset.grace, plan.preset.rest
    journal.draft.installed = bool(plan.installation)
    journal.step("starting etcd, kube-apiserver and kube-controller-manager")
    refusal = None
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        with stop.by_exception():
            plane = _start_sandbox(plan, journal, stack)
        journal.secrets.add(plane.token)
        for rule in (_COMMANDS, *plan.scenario.pods) if nodes_of(plane) else ():
            add_rule(plane.nodes, rule)
        try:
            refusal = loop.run(stop.guard(_run(plan, plane, journal)))
        except (UsageError, StandInFailed) as error:
            refusal = str(error)
    if refusal:
        raise UsageError(printable(hide(refusal, journal.secrets)))
    if stop.asked:
        journal.doubt(f"the run was interrupted in the phase {journal.phase}")
    begun = [period.name for period in journal.draft.phases]
    for phase in PHASES:
        if phase in plan.scenario.skip:
            journal.skipped(phase)
        elif phase not in begun:
            journal.unmeasured(phase, "the run ended before it")
    return journal.report()


def _start_sandbox(plan: SoakPlan, journal: Journal, stack: ExitStack) -> ControlPlane:
    # An installation applies its own CRDs, with their conversion webhooks.
    definitions = (
        [] if plan.installation else cluster_setup.definitions(plan.manifests, journal.note)
    )
    try:
        return stack.enter_context(
            ControlPlane(
                crds=definitions,
                api_server_flags=_SERVER_FLAGS,
                variables=_SERVER_VARIABLES,
                nodes=plan.scenario.node_count(installed=bool(plan.installation)),
            )
        )
    except ApiError as error:
        raise UsageError(f"the server refuses a CRD of --apply: {error}") from None


async def _run(plan: SoakPlan, plane: ControlPlane, journal: Journal) -> str | None:
    """Runs the phases. Returns the reason if the user's input turns out to be wrong."""
    async with assembled(plan, plane, journal) as harness:
        try:
            async with asyncio.timeout(
                None if math.isinf(plan.timeout) else plan.timeout - journal.now
            ):
                await _run_phases(harness)
        except TimeoutError:
            journal.doubt(f"the time was up in the phase {journal.phase}")
        except Error as error:
            return await _record_failure(harness, error)
    return None


async def _run_phases(harness: Harness) -> None:
    journal = harness.journal
    with journal.during("start"):
        if not await startup.start(harness):
            journal.doubt("the operator never called the API server that KUBECONFIG names")
            return
    with journal.during("samples"):
        takes_samples = await trial.try_samples(harness)
    phases = [name for name in PHASES if name not in harness.plan.scenario.skip]
    # Liveness is checked before the restart too, which would hide that the operator had stopped.
    last_of_a_process = {*phases[-1:], *[name for name in phases if name not in KILLING][-1:]}
    for name in phases:
        if not takes_samples and name not in _WITHOUT_SAMPLES:
            journal.unmeasured(name, "the operator did nothing about the samples")
            continue
        with journal.during(name), harness.waiter.restoring_background(unless=name == "rest"):
            await phase_function(name)(harness)
            if harness.installation:
                harness.installation.check()
            if name in last_of_a_process:
                await harness.make_room()
                await harness.liveness.verify()
    if not takes_samples:
        journal.doubt("the operator did nothing about the samples")


async def _record_failure(harness: Harness, error: Error) -> str | None:
    """Records why the run cannot go on. A source that fails may be the first sign of a crash."""
    journal = harness.journal
    try:
        if isinstance(error, SignalUnreadable):
            await harness.waiter.sleep(1)
    except Ended as ended:
        error = ended
    at_start = isinstance(error, Ended | NotReady | StandInFailed) and journal.phase == "start"
    if isinstance(error, UsageError) or at_start:
        # The cause of an exit may be far above its end, before a usage text or a stack dump.
        most = _LINES_AFTER_EXIT if isinstance(error, Ended) else _LINES_SHOWN
        last = last_lines(harness.operator.output, journal.secrets, most)
        said = ["Its last output:", *(f"  {line}" for line in last)]
        facts = circumstances(harness.installation) if harness.installation else []
        return "\n".join([f"{error}.", *facts, *(said if last else ["It has printed nothing."])])
    if isinstance(error, Ended):
        faults = [f for f in journal.draft.faults if f.end >= journal.now - 5][-1:]
        evidence = [f"The last fault before it: {fault.name}." for fault in faults]
        journal.found(
            SoakFinding(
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
