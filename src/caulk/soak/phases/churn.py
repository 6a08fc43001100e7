"""Phases that create, edit and delete newly named objects, singly or with their namespace."""

import itertools
import math

from caulk.kube.codec import Json
from caulk.soak import namespaces, samples
from caulk.soak.harness import Harness
from caulk.soak.rounds import Work, measure
from caulk.soak.signals.traffic import DISCOVERY, EVENTS, WRITES
from caulk.soak.workload import SampleCopy

_HOLD = "soak.caulk.dev/needed"
_NAMESPACE_TIMEOUT = 60
"""The seconds that the namespace controller is given to begin deleting."""


async def churn(harness: Harness) -> None:
    await harness.clear()
    workload, turns = harness.workload, itertools.count()
    # A count must rise in each third of a look, which in a quick run is a single round.
    batches = 1 if harness.preset.noisy else workload.most_edits

    async def come_and_go() -> None:
        for _ in range(batches):
            batch = await workload.create()
            await workload.edit(batch, next(turns))
            await workload.delete(batch)

    work = Work(
        round=come_and_go,
        per="object",
        units=batches * workload.copies * len(workload.leading),
        warm_up=math.ceil(harness.preset.warm_up / batches),
        ignored=(WRITES, EVENTS),
        mild=(DISCOVERY,),
    )
    await measure(harness, work)


async def namespace(harness: Harness) -> None:
    """Deletes a namespace that holds samples, and checks that their finalizers are released.

    Objects that the samples refer to are kept until the end, as if they were in another namespace.
    """
    await harness.clear()
    workload = harness.workload
    kinds = [
        samples.kind_of(workload.samples[n]) for n in workload.leading if workload.finalizers.get(n)
    ]
    resources = (harness.objects.resource(kind.group, kind.kind) for kind in kinds)
    if not any(each and each.namespaced for each in resources):
        harness.journal.unmeasured("namespace", "no sample in a namespace gets a finalizer")
        return

    def dependency(obj: Json) -> Json:
        copied = namespaces.copied_into(name, obj)
        return copied | {"metadata": copied["metadata"] | {"finalizers": [_HOLD]}}

    def deleting(made: SampleCopy) -> bool:
        entry = harness.objects.entry(made.uid)
        return entry is None or entry.deleted_at is not None

    created = await namespaces.create_like_home(harness)
    name = created["metadata"]["name"]
    needed = await workload.make([*map(dependency, namespaces.applied_at_home(harness))])
    batch = await workload.make(
        [
            samples.moved(each, name) if index in workload.leading else dependency(each)
            for index, each in enumerate(workload.copy())
        ]
    )
    needed += [made for made in batch if made.sample not in workload.leading]
    leaders = [m for m in batch if m not in needed and "namespace" in m.obj["metadata"]]
    held = bool(leaders) and await workload.until_held(leaders, patience=5)
    await harness.waiter.settle()

    with harness.journal.fault("namespace deleted"):
        await harness.client.delete(created)
        if held and await harness.waiter.until(
            lambda: all(map(deleting, leaders)), _NAMESPACE_TIMEOUT
        ):
            await workload.until_gone(leaders, when="when its namespace is deleted")
        else:
            harness.journal.unmeasured(
                "namespace", "the operator took up no sample in a new namespace"
            )
    await workload.delete([made for made in batch if made not in needed], backing_off=True)
    await workload.release(needed)
