"""The passes for one entry of a watches.yaml."""

import asyncio
import random
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import datetime

import msgspec

from caulk.formats.duration import parse_duration
from caulk.formats.errors import FormatError
from caulk.helm import Chart, Release, ReleaseError
from caulk.helm.marks import PREFIX
from caulk.helm.operator.conditions import Conditions
from caulk.helm.operator.watches import WatchEntry
from caulk.helm.process.commands import NO_LIMIT
from caulk.helm.release.history import short_digest
from caulk.helm.values import TwoReadings, over
from caulk.kube.backoff import POLL_SPREAD
from caulk.kube.codec import Json
from caulk.kube.limits import MIB
from caulk.runtime.api import Context, Fail, Gauge

OUR_PREFIX = "helm.caulk.dev/"
SHORTEST_PASS_TIMEOUT = 3600
HOOKS_PER_PASS = 12
"""A pass has the time for this many hooks that each take as long as they may."""
LARGEST_RESOURCE = MIB
"""The most bytes of a resource with its manifest. etcd's usual limit is half as much again."""

_BOOLEANS = {
    **dict.fromkeys(("1", "t", "T", "true", "TRUE", "True"), True),
    **dict.fromkeys(("0", "f", "F", "false", "FALSE", "False"), False),
}


class ReleaseReconciler:
    def __init__(
        self,
        entry: WatchEntry,
        chart: Chart,
        created: Gauge,
        *,
        period: float,
        hook_timeout: float,
        suppress: bool,
    ) -> None:
        self._entry = entry
        self._chart = chart
        self._period = period if entry.period is None else entry.period
        self._created = created
        self._hook_timeout = hook_timeout
        self._suppress = suppress

    async def reconcile(self, obj: Json, ctx: Context) -> None:
        async def announce_overrides(action: str) -> None:
            for path, value in self._entry.overridden.items():
                shown = "****" if self._suppress else value
                said = f'Chart value "{path}" overridden to "{shown}" by operator\'s watches.yaml'
                ctx.event("OverrideValuesInUse", said, warning=True)

        conditions = Conditions(obj["status"])
        conditions.set("Initialized", True)
        async with self._attempt(obj, ctx, conditions) as hook_timeout:
            period = _duration(obj, "reconcile-period", self._period)
            if not isinstance(obj.get("spec"), dict):
                raise Fail("spec must be a map of values; for the chart's own, write spec: {}")
            soonest = period * (1 - POLL_SPREAD) if period > 0 else None
            if soonest:
                ctx.again(random.uniform(soonest, period))
            release = await self._chart.apply(
                ctx,
                self._values(obj["spec"]),
                before=announce_overrides,
                force_upgrade=_switch(obj, "upgrade-force", False),
                force_rollback=_switch(obj, "rollback-force", True),
                lookups_every=soonest if self._entry.lookups else None,
                hook_timeout=hook_timeout,
            )
        reason = "InstallSuccessful" if release.revision == 1 else "UpgradeSuccessful"
        conditions.set("Deployed", True, reason, release.notes)
        await self._describe(obj, release, ctx)

    async def finalize(self, obj: Json, ctx: Context) -> None:
        conditions = Conditions(obj["status"])
        async with self._attempt(obj, ctx, conditions) as hook_timeout:
            wait = _switch(obj, "uninstall-wait", False)
            await self._chart.uninstall(ctx, wait=wait, hook_timeout=hook_timeout)
        conditions.set("Deployed", False, "UninstallSuccessful")
        obj["status"].pop("deployedRelease", None)

    @asynccontextmanager
    async def _attempt(
        self, obj: Json, ctx: Context, conditions: Conditions
    ) -> AsyncIterator[float]:
        """Limits a pass's time and reports its failure. Yields the time that each hook has."""
        kind, created = self._entry.kind, obj["metadata"]["creationTimestamp"]
        seconds = datetime.fromisoformat(created).timestamp()
        self._created.set(ctx, seconds, group=kind.group, version=kind.version, kind=kind.kind)
        with _reported(conditions):
            each = _duration(obj, "hook-timeout", self._hook_timeout, prefix=OUR_PREFIX)
            if each < 0:
                raise Fail(f"annotation {OUR_PREFIX}hook-timeout is negative")
            whole = max(SHORTEST_PASS_TIMEOUT, HOOKS_PER_PASS * each) if each else NO_LIMIT
            try:
                async with asyncio.timeout(whole) as limit:
                    yield min(each, NO_LIMIT)
            except TimeoutError:
                if not limit.expired():
                    raise
                message = f"the release was not done within {whole:g} s"
                raise ReleaseError(message, reason="ReconcileError") from None

    def _values(self, spec: Json) -> Json:
        written, parsed = self._entry.overrides, self._entry.parsed_overrides
        return over(spec, written) if parsed is None else TwoReadings(spec, written, parsed)

    async def _describe(self, obj: Json, release: Release, ctx: Context) -> None:
        old = obj["status"].get("deployedRelease")
        text = old.get("manifest", "") if isinstance(old, dict) else None
        left_out = (
            "# The manifest is too large for the status. To read it:\n"
            f"#   helm get manifest {release.name} --namespace {release.namespace}\n"
            f"# Digest: {release.digest}\n"
        )
        if not isinstance(text, str) or (text != left_out and short_digest(text) != release.digest):
            text = await self._chart.manifest(ctx)
            rest = {**obj, "status": {**obj["status"], "deployedRelease": None}}
            if len(msgspec.json.encode([rest, text])) > LARGEST_RESOURCE:
                ctx.log.info("The manifest is left out of the status, since it is too large")
                text = left_out
        obj["status"]["deployedRelease"] = {"name": release.name, "manifest": text}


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


def _duration(obj: Json, name: str, default: float, *, prefix: str = PREFIX) -> float:
    text = _annotation(obj, name, prefix)
    try:
        return default if text is None else parse_duration(text)
    except FormatError as error:
        raise Fail(f"annotation {prefix}{name}: {error}") from None


def _annotation(obj: Json, name: str, prefix: str = PREFIX) -> str | None:
    text: str | None = obj["metadata"].get("annotations", {}).get(prefix + name)
    return text


def _switch(obj: Json, name: str, default: bool) -> bool:
    return _BOOLEANS.get(_annotation(obj, name) or "", default)
