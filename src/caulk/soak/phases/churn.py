"""Objects under fresh names come, change and go, by themselves or with their namespace."""

import itertools

from caulk.kube.codec import Json
from caulk.soak import samples
from caulk.soak.rig import Rig
from caulk.soak.rounds import Work, measure
from caulk.soak.setting import NAMESPACE
from caulk.soak.signals.traffic import DISCOVERY, EVENTS, WRITES
from caulk.soak.workload import Made

_HOLD = "soak.caulk.dev/needed"
_SWEEP = 60
"""Seconds that the namespace controller is given to begin."""


async def churn(rig: Rig) -> None:
    await rig.clear()
    workload, turns = rig.workload, itertools.count()

    async def come_and_go() -> None:
        batch = await workload.create()
        await workload.edit(batch, next(turns))
        await workload.delete(batch)

    work = Work(
        round=come_and_go,
        per="object",
        units=workload.copies * len(workload.leading),
        ignored=(WRITES, EVENTS),
        mild=(DISCOVERY,),
    )
    await measure(rig, work)


async def namespace(rig: Rig) -> None:
    """What the samples refer to is made to outlast them, as it would in a namespace of its own."""
    await rig.clear()
    workload = rig.workload
    home = workload.samples[workload.leading[0]]["metadata"].get("namespace") or "default"
    kinds = [
        samples.kind_of(workload.samples[n]) for n in workload.leading if workload.finalizers.get(n)
    ]
    resources = (rig.objects.resource(kind.group, kind.kind) for kind in kinds)
    if not any(each and each.namespaced for each in resources):
        rig.journal.unmeasured("namespace", "no sample in a namespace gets a finalizer")
        return

    def dependency(obj: Json) -> Json:
        kept = {key: obj["metadata"].get(key, {}) for key in ("name", "labels", "annotations")}
        return obj | {"metadata": kept | {"namespace": name, "finalizers": [_HOLD]}}

    def swept(made: Made) -> bool:
        entry = rig.objects.entry(made.uid)
        return entry is None or entry.deleted_at is not None

    # It is like the samples' own, for an operator that selects namespaces by pattern or label.
    name = f"{home[:50]}-{samples.fresh_prefix()}soak"
    labels = (await rig.client.get(NAMESPACE, home) or NAMESPACE(home))["metadata"].get("labels")
    async with rig.clock.prodding("namespace"):
        doomed = await rig.client.create(NAMESPACE(name, labels=labels))
    local = [each for each in workload.applied if each["metadata"].get("namespace") == home]
    needed = await workload.make([dependency(e) for e in local if e["kind"] != "Service"])
    batch = await workload.make(
        [
            samples.moved(each, name) if index in workload.leading else dependency(each)
            for index, each in enumerate(workload.copy())
        ]
    )
    needed += [made for made in batch if made.sample not in workload.leading]
    leaders = [m for m in batch if m not in needed and "namespace" in m.obj["metadata"]]
    held = bool(leaders) and await workload.until_held(leaders, patience=5)
    await rig.clock.settle()

    with rig.journal.fault("namespace deleted"):
        await rig.client.delete(doomed)
        if held and await rig.clock.until(lambda: all(map(swept, leaders)), _SWEEP):
            await workload.until_gone(leaders, when="when its namespace is deleted")
        else:
            rig.journal.unmeasured("namespace", "the operator took up no sample in a new namespace")
    await workload.delete([made for made in batch if made not in needed], blameless=True)
    await workload.release(needed)
