"""CRDs come and go, for an operator that watches them."""

from caulk.kube.codec import Json
from caulk.soak import samples
from caulk.soak.rig import Rig
from caulk.soak.rounds import Work, measure
from caulk.soak.setting import CRD
from caulk.soak.signals.traffic import TRANSIENT_GROUP

_AT_A_TIME = 2
_OMNIVOROUS = 20
"""One that watches so many kinds has them from discovery, which it is likely to poll."""
_POLLING = 40.0
"""Seconds. Kubernetes' own controllers poll discovery every 30."""


async def crds(rig: Rig) -> None:
    """Each round brings new CRDs in place of the last, so that one poll sees both changes."""
    watched = {watch.resource for watch in rig.proxy.watches}
    polls = len(watched) >= _OMNIVOROUS
    if not polls and "customresourcedefinitions" not in watched:
        rig.journal.unmeasured("crds", "the operator does not watch CRDs")
        return
    present: list[Json] = []
    patience = _POLLING if polls else 2

    async def replace() -> None:
        nonlocal present, patience
        await remove()
        present = [await rig.client.create(_definition()) for _ in range(_AT_A_TIME)]
        plurals = {crd["spec"]["names"]["plural"] for crd in present}
        if await rig.clock.until(
            lambda: plurals <= {w.resource for w in rig.proxy.watches}, patience
        ):
            rig.reacted = True
        else:
            patience = 0.2  # it has no use for them
        await rig.clock.idle(0.2)
        await rig.clock.settle()

    async def remove() -> None:
        for crd in present:
            await rig.client.delete(crd)
        for crd in present:
            while await rig.client.get(CRD, crd["metadata"]["name"]):
                await rig.clock.sleep(0.05)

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
