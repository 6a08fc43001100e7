"""A Machine's condition ``UpToDate``, which only its owner can judge, and clusterctl counts."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import UTC, datetime

import caulk
from caulk.clusters.api.machines import Machine

CONDITION = "UpToDate"


async def report(
    machines: Iterable[Machine], outdated: Collection[str], ctx: caulk.Context
) -> None:
    """`outdated` has the names of those that are due to be replaced."""
    for machine in machines:
        current, said = machine.name not in outdated, machine.status.condition(CONDITION)
        # Before its own controller has reported, the two writes would nearly always conflict.
        if machine.status.conditions and not (said and said.status == str(current)):
            with suppress(caulk.Conflict, caulk.NotFound):  # that change brings another pass
                await _write(machine.name, current, ctx)


async def _write(name: str, current: bool, ctx: caulk.Context) -> None:
    # It is read as a dict, so that the other conditions are sent back exactly as they are.
    if (stored := await ctx.get(Machine.__kind__, name)) is None:
        return
    conditions = stored.get("status", {}).get("conditions", [])
    ours = {
        "type": CONDITION,
        "status": str(current),
        "reason": "UpToDate" if current else "NotUpToDate",
        "message": "" if current else "it differs from what its owner would make now",
        "lastTransitionTime": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
    }
    status = {"conditions": [*(each for each in conditions if each["type"] != CONDITION), ours]}
    await ctx.patch(stored, {"status": status}, if_unchanged=True, subresource="status")
