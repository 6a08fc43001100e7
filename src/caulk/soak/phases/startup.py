"""Starts the operator, and finds out what can be measured of it."""

from caulk.sandbox.install import Installation
from caulk.soak import cluster_setup, samples
from caulk.soak.harness import Harness, follow_faked_kinds


async def start(harness: Harness) -> bool:
    """Starts the operator, and returns whether it has called the API server at all."""
    harness.journal.step("starting the operator")
    if not await harness.start() and not harness.traffic.seen:
        return False
    if harness.installation:
        await _take_up_kinds(harness, harness.installation)
    await harness.instruments.attach(
        harness.plan, harness.operator, harness.traffic, harness.waiter, harness.web, harness.probes
    )
    harness.journal.note("The proxy speaks HTTP/1.1, so each watch has a connection of its own.")
    return True


async def _take_up_kinds(harness: Harness, installation: Installation) -> None:
    """Does what had to wait for the CRDs and the webhooks of an installed operator."""
    plan = harness.plan
    harness.journal.step("waiting for the samples' CRDs")
    await installation.until_served(samples.kind_of(each.object) for each in plan.samples)
    await installation.until_ready()  # It may have made webhooks along with its CRDs.
    await harness.objects.discover()
    follow_faked_kinds(plan, harness.objects)
    harness.workload.share(installation.applied)
    harness.workload.own_names = await cluster_setup.check_samples(harness.client, plan.samples)
    await harness.waiter.settle()
