"""Bringing a release to what is wanted, with Helm only if its inputs have changed."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import msgspec

from caulk.formats.errors import FormatError
from caulk.formats.merge_patch import same
from caulk.helm.errors import Reason, ReleaseError, ReleaseRefused
from caulk.helm.process.commands import Commands
from caulk.helm.release import history as stored
from caulk.helm.release import retries
from caulk.helm.release.compare import differs
from caulk.helm.release.creations import Checkpoint
from caulk.helm.release.dependents import Dependents
from caulk.helm.release.history import ReleaseHistory, number_of, short_digest, status_of
from caulk.helm.release.hook_names import name_delete_hooks
from caulk.helm.release.hooks import mark_hooks
from caulk.helm.release.leftovers import Leftovers
from caulk.helm.release.post_renderer import PostRenderer
from caulk.helm.release.preview import preview
from caulk.helm.release.protection import Protection
from caulk.helm.release.scope import ReleaseScope
from caulk.helm.release.state import Revision
from caulk.helm.values import TwoReadings
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError
from caulk.kube.wire import Key
from caulk.runtime.library import current_dry_run

Before: TypeAlias = Callable[[Literal["install", "upgrade"]], Awaitable[None]]


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class DesiredRelease:
    chart: str
    """A digest of the chart. `capabilities` is a digest too."""
    capabilities: str
    values: Json
    readings: TwoReadings | None
    before: Before | None
    force_upgrade: bool
    force_rollback: bool
    compare_every: float | None
    watch: bool


class Deployer:
    def __init__(self, scope: ReleaseScope, commands: Commands, wanted: DesiredRelease) -> None:
        self._scope = scope
        self._commands = commands
        self._wanted = wanted
        self._history = ReleaseHistory(scope)
        self._protection = Protection(scope, self._history)
        self._fingerprint = ""
        self._parsed = False
        self._reason: Reason = "ReconcileError"

    async def run(self) -> Revision:
        """Installs or upgrades, and repairs the revision in force even if an upgrade fails."""
        scope, failure = self._scope, None
        try:
            try:
                await self._protection.unmark_preexisting()
                await self._converge(await self._history.current())
                await self._remove_leftovers()
            except ReleaseError as error:
                failure = error
            revision = scope.state.revision
            if revision and revision.labels.get(stored.OWNER_UID) == scope.owner.id.uid:
                await Dependents(scope, self._history, watch=self._wanted.watch).keep(revision)
        except (ReleaseRefused, ApiError, FormatError) as error:
            failure = failure or scope.error("ReconcileError", error, self._wanted.values)
        if failure or revision is None:
            raise failure or ReleaseError("the release has just gone", reason="ReconcileError")
        return revision

    async def _converge(self, current: Revision | None) -> None:
        state, wanted = self._scope.state, self._wanted
        self._parsed = current is not None and await self._keeps_parsed_overrides(current)
        if self._parsed and wanted.readings:
            wanted = self._wanted = replace(wanted, values=wanted.readings.parsed)
        inputs = (wanted.chart, wanted.values, self._scope.owner.id.uid)
        self._fingerprint = short_digest(msgspec.json.encode(inputs, order="sorted").decode())
        if current is None or not self._is_settled(current):
            retries.raise_if_too_soon(self._scope, self._fingerprint)
            try:
                await self._change(current)
            except (ReleaseRefused, ApiError) as cause:
                error = self._scope.error(self._reason, cause, self._wanted.values)
                raise retries.record_failure(self._scope, self._fingerprint, error) from None
            state.compared = time.monotonic()
        state.failure = None

    async def _keeps_parsed_overrides(self, current: Revision) -> bool:
        """Whether the release was made with operator-sdk's reading of its overrides."""
        labels, readings = current.labels, self._wanted.readings
        if stored.OVERRIDES in labels:
            return True
        if readings is None or labels.get(stored.REVISION) == str(current.number):
            return False
        # Only operator-sdk leaves a release that has an owner, and has never had a fingerprint.
        if stored.OWNER_UID in labels and stored.FINGERPRINT not in labels:
            return True
        return readings.were_parsed_for((await self._history.record(current.secret)).config or {})

    async def _remove_leftovers(self) -> None:
        leftovers, revision = Leftovers(self._scope), self._scope.state.revision
        if revision and leftovers.listed:
            await leftovers.remove((await self._history.record(revision.secret)).manifest)

    def _is_settled(self, current: Revision) -> bool:
        every = self._wanted.compare_every
        due = every is not None and time.monotonic() - self._scope.state.compared >= every
        return not due and self._is_labelled(current)

    def _is_labelled(self, current: Revision) -> bool:
        return current.labels == {**self._labels(current.number), "status": "deployed"}

    async def _change(self, current: Revision | None) -> None:
        if current is None:
            await self._install()
        elif (
            await self._has_other_inputs(current)
            or current.labels["status"] != "deployed"
            or await self._differs(current)
        ):
            await self._upgrade(current)
        elif not self._is_labelled(current):
            await self._history.label(current, self._labels(current.number))

    async def _has_other_inputs(self, current: Revision) -> bool:
        """Whether the revision's fingerprint is not the wanted one, and really is that revision's.

        An upgrade by hand or by operator-sdk inherits a fingerprint that says nothing about it.
        """
        if current.labels.get(stored.FINGERPRINT, self._fingerprint) == self._fingerprint:
            return False
        if current.labels.get(stored.REVISION, str(current.number)) == str(current.number):
            return True
        record = await self._history.record(current.secret)
        restored = record.info.description.startswith("Rollback")
        return restored or not same(record.config or {}, self._wanted.values)

    async def _differs(self, current: Revision) -> bool:
        record = await self._history.record(current.secret)
        values, lookups = self._wanted.values, self._wanted.compare_every is not None
        return await differs(self._scope, self._commands, record, values, lookups=lookups)

    async def _install(self) -> None:
        async def uninstall(failed: Key) -> None:
            # If objects existed before, as when a release's Secret was lost, uninstalling would
            # delete what this attempt did not create.
            if not renderer.adopting:
                await name_delete_hooks(self._scope, failed)
                await self._protection.before_uninstall(failed)
                await self._commands.uninstall()

        await self._begin("install", "InstallError")
        if current_dry_run():
            await preview(self._scope, self._commands, self._wanted.values, None)
        renderer = PostRenderer(self._scope)
        await self._take_checkpoint()
        try:
            await self._commands.install(self._wanted.values, self._labels(1), renderer)
        except ReleaseRefused as error:
            raise await self._undone(error, 0, uninstall) from None
        await self._protection.forget_preexisting()
        await self._history.refresh()
        self._scope.log.info("Installed release %s", self._scope.release.name)

    async def _upgrade(self, current: Revision) -> None:
        wanted, labels = self._wanted, self._labels(current.number + 1)

        async def roll_back(failed: Key) -> None:
            await self._protection.before_rollback(failed, held, renderer.preexisting)
            await self._take_checkpoint()
            try:
                await self._commands.roll_back(current.number, force=wanted.force_rollback)
            except ReleaseRefused as refusal:
                # An object that the cluster has filled in, such as a bound claim, cannot be
                # replaced, but it can be patched.
                if not (wanted.force_rollback and await self._forget_rollback(current)):
                    raise
                said = self._scope.error("UpgradeError", refusal, wanted.values)
                self._scope.log.info("Rolling back by patches, as replacing failed: %s", str(said))
                await self._protection.before_rollback(failed, held, renderer.preexisting)
                await self._take_checkpoint()
                await self._commands.roll_back(current.number, force=False)

        await self._begin("upgrade", "UpgradeError")
        if current_dry_run():
            in_force = await self._history.record(current.secret)
            await preview(self._scope, self._commands, wanted.values, in_force.manifest)
        held = await self._protection.before_upgrade(current.secret)
        renderer = PostRenderer(self._scope, held)
        await self._take_checkpoint()
        try:
            await self._commands.upgrade(
                wanted.values, labels, renderer, force=wanted.force_upgrade
            )
        except ReleaseRefused as error:
            raise await self._undone(error, current.number, roll_back) from None
        await self._protection.forget_preexisting()
        await self._history.refresh()
        self._scope.log.info("Upgraded release %s", self._scope.release.name)

    async def _forget_rollback(self, current: Revision) -> bool:
        """Deletes the revision of a rollback that failed on an object, if there is one.

        The next rollback then deletes what the upgrade added, as that is the newest revision.
        """
        for secret in await self._history.ours():
            if (number_of(secret), status_of(secret)) == (current.number + 2, "failed"):
                await self._history.delete(secret)
                return True
        return False

    async def _begin(self, action: Literal["install", "upgrade"], reason: Reason) -> None:
        self._reason = reason
        if self._wanted.before:
            await self._wanted.before(action)

    async def _take_checkpoint(self) -> None:
        """Helm 4 needs none, because it lets us mark hooks before it makes them."""
        if self._commands.runner.program.major < 4:
            self._scope.checkpoint = await Checkpoint.take(
                self._scope.cache.api, self._scope.release
            )

    async def _undone(
        self, error: ReleaseRefused, since: int, undo: Callable[[Key], Awaitable[None]]
    ) -> ReleaseRefused:
        """Undoes a failure that got as far as recording a revision."""
        secrets = await self._history.ours()
        newest = secrets[-1].meta if secrets and number_of(secrets[-1]) > since else None
        if newest and newest.labels.get(stored.REVISION) == str(number_of(secrets[-1])):
            await mark_hooks(self._scope, secrets[-1], await self._history.record(newest.key))
            try:
                await self._protection.unmark_preexisting()
                await undo(newest.key)
            except (ReleaseRefused, ApiError) as second:
                error = ReleaseRefused(f"{error}; undoing that failed too: {second}")
        else:
            await self._protection.forget_preexisting()
        await self._history.refresh(wait_for_others=False)
        return error

    def _labels(self, number: int) -> dict[str, str]:
        return {
            stored.FINGERPRINT: self._fingerprint,
            stored.REVISION: str(number),
            stored.CAPABILITIES: self._wanted.capabilities,
            stored.OWNER_TYPE: self._history.owner_type,
            stored.OWNER_UID: self._scope.owner.id.uid,
            **({stored.OVERRIDES: "parsed"} if self._parsed else {}),
        }
