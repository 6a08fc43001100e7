"""CRDs come and go, for an operator that watches them."""

import time

from caulk.kube.codec import Json
from caulk.soak import samples
from caulk.soak.rig import Rig
from caulk.soak.rounds import Work, measure
from caulk.soak.setting import CRD
from caulk.soak.signals.traffic import TRANSIENT_GROUP
from caulk.soak.workload import Made

_AT_A_TIME = 2
_OMNIVOROUS = 20
"""One that watches so many kinds has them from discovery, which it is likely to poll."""
_POLLING = 40.0
"""Seconds. Kubernetes' own controllers poll discovery every 30."""
_BACK_OFF = 2.0
"""Seconds. client-go waits up to 1.6 before it retries, so a shorter round may see no retry."""


async def crds(rig: Rig) -> None:
    """Each round brings new CRDs in place of the last, so that one poll sees both changes."""
    watched = {watch.resource for watch in rig.proxy.watches}
    polls = len(watched) >= _OMNIVOROUS
    if not polls and "customresourcedefinitions" not in watched:
        rig.journal.unmeasured("crds", "the operator does not watch CRDs")
        return
    present: list[Made] = []
    patience = _POLLING if polls else 2

    async def replace() -> None:
        nonlocal present, patience
        await remove()
        retries_due = time.monotonic() + (_BACK_OFF if present else 0)
        present = await rig.workload.make([_definition() for _ in range(_AT_A_TIME)])
        plurals = {made.obj["spec"]["names"]["plural"] for made in present}
        await rig.workload.heard([made.obj for made in present])
        if await rig.clock.until(
            lambda: plurals <= {w.resource for w in rig.proxy.watches}, patience
        ):
            await rig.clock.sleep(retries_due - time.monotonic())
        else:
            patience = 0.2  # it has no use for them
        await rig.clock.idle(0.2)
        await rig.clock.settle()

    async def remove() -> None:
        for made in present:
            await rig.client.delete(made.obj)
        await rig.workload.until_gone(present)

    await measure(
        rig, Work(round=replace, per="CRD", units=_AT_A_TIME, span=1, warm_up=1, slow=polls)
    )
    await remove()


def _definition() -> Json:
    plural = f"{samples.fresh_prefix()}guests"
    schema = {"openAPIV3Schema": {"type": "object"}}
    spec = {
        "group": TRANSIENT_GROUP,
        "scope": "Namespaced",
        "names": {"plural": plural, "kind": plural.title().replace("-", "")},
        "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
    }
    return CRD(f"{plural}.{TRANSIENT_GROUP}", spec=spec)
