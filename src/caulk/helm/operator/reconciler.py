"""The passes for one entry of a watches.yaml."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

from caulk.formats.duration import parse_duration
from caulk.formats.errors import FormatError
from caulk.helm import Chart, Release, ReleaseError
from caulk.helm.marks import PREFIX
from caulk.helm.operator.conditions import Conditions
from caulk.helm.operator.overrides import over
from caulk.helm.operator.watches import WatchEntry
from caulk.helm.release.history import short_digest
from caulk.kube.backoff import POLL_SPREAD
from caulk.kube.codec import Json
from caulk.runtime.api import Context, Fail

_BOOLEANS = {
    **dict.fromkeys(("1", "t", "T", "true", "TRUE", "True"), True),
    **dict.fromkeys(("0", "f", "F", "false", "FALSE", "False"), False),
}


class ReleaseReconciler:
    def __init__(self, entry: WatchEntry, chart: Chart, period: float, *, suppress: bool) -> None:
        self._entry = entry
        self._chart = chart
        self._period = period if entry.period is None else entry.period
        self._suppress = suppress

    async def reconcile(self, obj: Json, ctx: Context) -> None:
        async def announce_overrides(action: str) -> None:
            for path, value in self._entry.overridden.items():
                shown = "****" if self._suppress else value
                said = f'Chart value "{path}" overridden to "{shown}" by operator\'s watches.yaml'
                ctx.event("OverrideValuesInUse", said, warning=True)

        conditions = Conditions(obj["status"])
        conditions.set("Initialized", True)
        with _reported(conditions):
            period = self._period_of(obj)
            if not isinstance(obj.get("spec"), dict):
                raise Fail("spec must be a map of values; for the chart's own, write spec: {}")
            soonest = period * (1 - POLL_SPREAD) if period > 0 else None
            if soonest:
                ctx.again(random.uniform(soonest, period))
            release = await self._chart.apply(
                ctx,
                over(obj["spec"], self._entry.overrides),
                before=announce_overrides,
                force_upgrade=_switch(obj, "upgrade-force", False),
                force_rollback=_switch(obj, "rollback-force", True),
                lookups_every=soonest if self._entry.lookups else None,
            )
        reason = "InstallSuccessful" if release.revision == 1 else "UpgradeSuccessful"
        conditions.set("Deployed", True, reason, release.notes)
        await self._describe(obj["status"], release, ctx)

    async def finalize(self, obj: Json, ctx: Context) -> None:
        conditions = Conditions(obj["status"])
        with _reported(conditions):
            await self._chart.uninstall(ctx, wait=_switch(obj, "uninstall-wait", False))
        conditions.set("Deployed", False, "UninstallSuccessful")
        obj["status"].pop("deployedRelease", None)

    async def _describe(self, status: Json, release: Release, ctx: Context) -> None:
        old = status.get("deployedRelease")
        text = old.get("manifest", "") if isinstance(old, dict) else None
        if not isinstance(text, str) or short_digest(text) != release.digest:
            text = await self._chart.manifest(ctx)
        status["deployedRelease"] = {"name": release.name, "manifest": text}

    def _period_of(self, obj: Json) -> float:
        text = _annotation(obj, "reconcile-period")
        try:
            return self._period if text is None else parse_duration(text)
        except FormatError as error:
            raise Fail(f"annotation {PREFIX}reconcile-period: {error}") from None


@contextmanager
def _reported(conditions: Conditions) -> Iterator[None]:
    try:
        yield
    except ReleaseError as error:
        failed, other = "ReleaseFailed", "Irreconcilable"
        if error.reason == "ReconcileError":
            failed, other = other, failed
        conditions.set(failed, True, error.reason, error.detail)
        conditions.remove(other)
        raise
    except Fail as error:
        conditions.set("Irreconcilable", True, "ReconcileError", str(error))
        raise
    conditions.remove("ReleaseFailed", "Irreconcilable")


def _annotation(obj: Json, name: str) -> str | None:
    text: str | None = obj["metadata"].get("annotations", {}).get(PREFIX + name)
    return text


def _switch(obj: Json, name: str, default: bool) -> bool:
    return _BOOLEANS.get(_annotation(obj, name) or "", default)
