"""A namespace for one copy of the samples, and the order of deletion that is hardest to survive."""

from collections.abc import Sequence
from contextlib import suppress

from caulk.kube.codec import Json
from caulk.kube.errors import Conflict
from caulk.sandbox.census import CensusEntry
from caulk.soak import samples
from caulk.soak.cluster_setup import NAMESPACE
from caulk.soak.harness import Harness


def home_of(harness: Harness) -> str:
    workload = harness.workload
    return str(workload.samples[workload.leading[0]]["metadata"].get("namespace") or "default")


async def create_like_home(harness: Harness) -> Json:
    """Its name and labels resemble the samples' namespace, since operators may select by either."""
    home = home_of(harness)
    name = f"{home[:50]}-{samples.fresh_prefix()}soak"
    found = await harness.client.get(NAMESPACE, home) or NAMESPACE(home)
    async with harness.waiter.expecting_reaction("namespace"):
        return await harness.client.create(NAMESPACE(name, labels=found["metadata"].get("labels")))


def applied_at_home(harness: Harness) -> list[Json]:
    """The objects of `--apply` that the samples may need beside them."""
    home = home_of(harness)
    return [
        each
        for each in harness.workload.applied
        if each["metadata"].get("namespace") == home and each["kind"] != "Service"
    ]


def copied_into(namespace: str, obj: Json) -> Json:
    kept = {key: obj["metadata"].get(key, {}) for key in ("name", "labels", "annotations")}
    return obj | {"metadata": kept | {"namespace": namespace}}


async def delete_secrets_first(
    harness: Harness, namespace: Json, entries: Sequence[CensusEntry]
) -> None:
    """Deletes the namespace and then its contents, as its controller would in no set order."""
    inside = [each for each in entries if each.namespace == namespace["metadata"]["name"]]
    secrets = [each for each in inside if each.kind.kind == "Secret"]

    def deleted(entry: CensusEntry) -> bool:
        now = harness.objects.entry(entry.uid)
        return now is None or now.deleted_at is not None

    await harness.client.delete(namespace)
    if secrets:
        await delete_all(harness, secrets)
        await harness.waiter.until(lambda: all(map(deleted, secrets)), harness.preset.grace)
        await harness.waiter.idle(0.1)  # The operator's watch may be a little behind ours.
    await delete_all(harness, [each for each in inside if each not in secrets])


async def delete_all(harness: Harness, entries: Sequence[CensusEntry]) -> None:
    for entry in entries:
        if live := harness.objects.live.get(entry.uid):
            with suppress(Conflict):  # Another object has taken its name.
                await harness.client.delete(live[1])
