"""Removing a release, and nothing that has since become somebody else's."""

from caulk.formats.errors import FormatError
from caulk.helm.errors import ReleaseRefused
from caulk.helm.marks import is_kept
from caulk.helm.process.commands import Commands
from caulk.helm.release import record, retries
from caulk.helm.release.delete_hooks import (
    Marker,
    is_collected,
    is_in_foreground,
    prepare_delete_hooks,
    restored_hooks,
)
from caulk.helm.release.history import DuplicateRelease, ReleaseHistory, in_force, status_of
from caulk.helm.release.hook_names import name_delete_hooks
from caulk.helm.release.hooks import mark_hooks
from caulk.helm.release.outside_objects import OutsideObjects
from caulk.helm.release.protection import Protection
from caulk.helm.release.scope import ManifestObject, ReleaseScope
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError
from caulk.kube.kinds import SECRET
from caulk.kube.wire import Document
from caulk.runtime.api import Wait
from caulk.runtime.library import current_dry_run

_NO_INPUTS = ""


class Uninstaller:
    def __init__(self, scope: ReleaseScope, commands: Commands) -> None:
        self._scope = scope
        self._commands = commands
        self._history = ReleaseHistory(scope)
        self._protection = Protection(scope, self._history)
        self._values: Json = {}

    async def run(self, *, wait: bool) -> None:
        scope = self._scope
        scope.state.revision = None
        retries.raise_if_too_soon(scope, _NO_INPUTS)
        try:
            await self._protection.unmark_preexisting()
            secrets = await self._revisions()
            if scope.orphaning or (secrets and not await self._belongs_to_owner(secrets)):
                await Marker(scope).remove(secrets)
                await self._protection.orphan(secrets)
                scope.log.info("Left release %s in place", scope.release.name)
                return
            lingering = await self._sweep(await self._uninstall(secrets) if secrets else [])
            if wait and lingering:
                raise Wait(f"{', '.join(lingering[:5])} must go first", after=1)
            for secret in await self._history.ours() if secrets else ():
                await self._history.delete(secret)
        except (ReleaseRefused, ApiError, FormatError) as error:
            failure = scope.error("UninstallError", error, self._values)
            raise retries.record_failure(scope, _NO_INPUTS, failure) from None

    async def _revisions(self) -> list[Document]:
        try:
            return await self._history.ours()
        except (DuplicateRelease, record.UnreadableRevision) as error:
            self._scope.log.warning("Not running Helm's uninstall: %s", str(error))
            return []

    async def _belongs_to_owner(self, secrets: list[Document]) -> bool:
        """Whether the release is still the owner's to uninstall.

        It is not if it was never adopted, or was orphaned while the operator was down. Helm drops a
        Secret's owner references, so the release's objects are checked too.
        """
        scope, last = self._scope, in_force(secrets)
        if any(scope.marks.refers(each.meta) for each in secrets):
            return True
        if last is None and status_of(secrets[-1]).startswith("uninstall"):
            return True
        marker = Marker(scope)
        by_marker = any(map(marker.stands_for, secrets))
        if by_marker and (refers := await marker.refers()) is not None:
            return refers
        if by_marker and (is_in_foreground(scope) or scope.seen_in_foreground):
            return True
        stored = await self._history.record((last or secrets[-1]).meta.key)
        objects = await scope.objects(stored.manifest)
        near = [each for each in objects if each.key.namespace == scope.release.namespace]
        if by_marker:
            return await self._belongs_without_marker(near)
        found = [live for each in near if (live := await scope.fetch_if_allowed(*each.target))]
        if found:
            return any(scope.marks.refers(each.meta) for each in found)
        return last is None and self._history.is_adopted(secrets[-1])

    async def _belongs_without_marker(self, near: list[ManifestObject]) -> bool:
        """The marker may have been deleted by hand, so the objects must show what happened."""
        scope, collected, orphaned = self._scope, False, False
        for each in near:
            live = await scope.fetch(*each.target)
            if live and scope.marks.refers(live.meta):
                return True
            if live and is_kept(live.meta.annotations):
                continue
            # One with annotations for its marks has been made again for the delete hooks.
            if live is None or scope.marks.is_annotated(live.meta):
                collected |= is_collected(scope, each)
            else:
                orphaned = True
        if not (collected or orphaned):
            scope.log.warning(
                "The release's marker has gone, and nothing else shows whether the deletion was "
                "meant to orphan the release. If it was not, run: helm uninstall %s --namespace %s",
                scope.release.name,
                scope.release.namespace,
            )
        return collected and not orphaned

    async def _was_collected(self, secret: Document) -> bool:
        """Whether the garbage collector has set about the release's objects, or has done."""
        marker = Marker(self._scope)
        return is_in_foreground(self._scope) or (
            marker.stands_for(secret) and await marker.refers() is None
        )

    async def _uninstall(self, secrets: list[Document]) -> list[ManifestObject]:
        """Runs Helm's uninstall, and returns the objects that should now disappear."""
        scope, history = self._scope, self._history
        last = in_force(secrets) or secrets[-1]
        stored = await history.record(last.meta.key)
        objects, self._values = await scope.objects(stored.manifest), stored.config or {}
        if dry_run := current_dry_run():
            # The sweep that follows shows what would be deleted.
            dry_run.note(f"Helm would uninstall release {scope.release.name}, with its hooks")
        elif status_of(last) != "uninstalled":
            # Helm uninstalls the newest revision, whatever its status, so delete the others.
            for secret in secrets:
                if secret is not last:
                    await history.mark_remaining_hooks(secret)
                    await history.delete(secret)
            generated = any(each.is_generated for each in stored.delete_hooks)
            if generated and status_of(last) == "uninstalling":
                # That attempt may have been interrupted, and its names are about to be replaced.
                await self._mark_hooks(last)
            if stored.delete_hooks and await self._was_collected(last):
                await prepare_delete_hooks(scope, last.meta.key, stored)
            if generated:
                await name_delete_hooks(scope, last.meta.key)
            await self._protection.before_uninstall(last.meta.key)
            try:
                await self._commands.uninstall()
            except ReleaseRefused:
                await self._mark_hooks(last)
                raise
            await self._mark_hooks(last)
            scope.log.info("Uninstalled release %s", scope.release.name)
        objects += await restored_hooks(scope, stored)
        return [each for each in objects if not is_kept(each.annotations)]

    async def _mark_hooks(self, secret: Document) -> None:
        if now := await self._scope.fetch(SECRET, secret.meta.key):
            await mark_hooks(self._scope, now, record.decode(now))

    async def _sweep(self, objects: list[ManifestObject]) -> list[str]:
        """Deletes the objects that Helm has left behind, and names those that still exist."""
        scope, outside, lingering = self._scope, OutsideObjects(self._scope), []
        for recorded, key in outside.targets | {each.target for each in objects}:
            if (kind := await scope.served(recorded)) is None:
                scope.report_unserved(recorded, key)
                continue
            near = key.namespace == scope.release.namespace
            live = await (scope.fetch if near and objects else outside.find)(kind, key)
            if live and self._is_ours(live):
                await scope.writer.delete(kind, live, self._is_ours)
                if await scope.fetch(kind, key):
                    lingering.append(f"{kind.kind} {key}")
        return sorted(lingering)

    def _is_ours(self, live: Document) -> bool:
        return self._scope.marks.owns(live.meta) and self._scope.marks.deletable(live.meta)
