"""The phase that creates and deletes CRDs, for an operator that watches them."""

import time
from collections.abc import Collection, Iterable

from caulk.kube.codec import Json
from caulk.sandbox.census import ListableResource
from caulk.soak import samples
from caulk.soak.cluster_setup import CRD
from caulk.soak.harness import Harness
from caulk.soak.rounds import Work, measure
from caulk.soak.signals.traffic import TRANSIENT_GROUP
from caulk.soak.workload import SampleCopy

_AT_A_TIME = 2
_NEARLY_ALL = 0.75
_POLLING = 40.0
"""The seconds to wait for a poll. Kubernetes' own controllers poll discovery every 30 s."""
_BACK_OFF = 2.0
"""The least seconds in a round. client-go waits up to 1.6 s, so a shorter one may see no retry."""


async def crds(harness: Harness) -> None:
    """Each round brings new CRDs in place of the last, so that one poll sees both changes."""
    watched = {(watch.group, watch.resource) for watch in harness.proxy.watches}
    polls = watches_every_kind(watched, harness.objects.resources)
    if not polls and (CRD.group, "customresourcedefinitions") not in watched:
        harness.journal.unmeasured("crds", "the operator does not watch CRDs")
        return
    present: list[SampleCopy] = []
    patience = _POLLING if polls else 2

    async def replace() -> None:
        nonlocal present, patience
        await remove()
        retries_due = time.monotonic() + (_BACK_OFF if present else 0)
        present = await harness.workload.make([_definition() for _ in range(_AT_A_TIME)])
        plurals = {made.obj["spec"]["names"]["plural"] for made in present}
        await harness.workload.until_seen([made.obj for made in present])
        if await harness.waiter.until(
            lambda: plurals <= {w.resource for w in harness.proxy.watches}, patience
        ):
            await harness.waiter.sleep(retries_due - time.monotonic())
        else:
            patience = 0.2  # The operator ignores new CRDs, so later rounds do not wait.
        await harness.waiter.idle(0.2)
        await harness.waiter.settle()

    async def remove() -> None:
        for made in present:
            await harness.client.delete(made.obj)
        await harness.workload.until_gone(present)

    await measure(
        harness, Work(round=replace, per="CRD", units=_AT_A_TIME, span=1, warm_up=1, slow=polls)
    )
    await remove()


def watches_every_kind(
    watched: Collection[tuple[str, str]], served: Iterable[ListableResource]
) -> bool:
    """Whether the operator takes its kinds from discovery, which it then probably polls.

    A large operator may watch any number of kinds of its own, but not nearly all of Kubernetes'.
    """
    built_in = [
        (group, each.plural) in watched
        for each in served
        if each.namespaced and ("." not in (group := each.kind.group) or group.endswith(".k8s.io"))
    ]
    return sum(built_in) > _NEARLY_ALL * len(built_in)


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
