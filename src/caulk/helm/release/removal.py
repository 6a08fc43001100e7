"""Removing a release, and nothing that has since become somebody else's."""

import msgspec

from caulk.formats.errors import FormatError
from caulk.helm import manifest
from caulk.helm.errors import Refused
from caulk.helm.marks import is_kept
from caulk.helm.process.commands import Commands
from caulk.helm.release import backoff, record
from caulk.helm.release.history import Duplicate, History, in_force, status_of
from caulk.helm.release.hooks import mark_hooks
from caulk.helm.release.ledger import Ledger
from caulk.helm.release.site import Placed, Site
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError
from caulk.kube.kinds import SECRET
from caulk.kube.wire import Document, Key
from caulk.runtime.outcomes import Wait

_NO_INPUTS = ""


class Removal:
    def __init__(self, site: Site, commands: Commands) -> None:
        self._site = site
        self._commands = commands
        self._history = History(site)
        self._values: Json = {}

    async def run(self, *, wait: bool) -> None:
        site = self._site
        site.memory.revision = None
        backoff.hold(site, _NO_INPUTS)
        try:
            objects = await self._uninstall()
            lingering = await self._sweep(objects or [])
            if wait and lingering:
                raise Wait(f"{', '.join(lingering[:5])} must go first", after=1)
            for secret in () if objects is None else await self._history.ours():
                await self._history.delete(secret)
        except (Refused, ApiError, FormatError) as error:
            failure = site.error("UninstallError", error, self._values)
            raise backoff.begin(site, _NO_INPUTS, failure) from None

    async def _uninstall(self) -> list[Placed] | None:
        """The objects that Helm has deleted, or `None` if there is no release of ours."""
        site, history = self._site, self._history
        try:
            secrets = await history.ours()
        except (Duplicate, record.Unreadable) as error:
            site.log.warning("Not running Helm's uninstall: %s", str(error))
            return None
        if not secrets:
            return None
        last = in_force(secrets) or secrets[-1]
        stored = await history.record(last.meta.key)
        objects, self._values = await site.objects(stored.manifest), stored.config or {}
        if status_of(last) != "uninstalled":
            for secret in secrets:  # Helm goes by the newest, whatever became of it
                if secret is not last:
                    await history.delete(secret)
            await self._spare_others(last.meta.key, objects)
            await self._commands.uninstall()
            if secret_now := await site.fetch(SECRET, last.meta.key):
                await mark_hooks(site, record.decode(secret_now))
            site.log.info("Uninstalled release %s", site.release.name)
        return objects

    async def _spare_others(self, key: Key, objects: list[Placed]) -> None:
        """Helm deletes by name alone, and gives up at a kind that is no longer served."""
        site, ours = self._site, []
        for each in objects:
            live = await site.fetch(*each.target)
            if live and self._is_spared(live):
                await site.writer.amend(each.kind, live, self._disown)
            elif site.cache.api.discovery.known(each.kind):
                ours.append(each.body)
        if len(ours) < len(objects) and (secret := await site.fetch(SECRET, key)):
            text = manifest.write(ours)
            await site.writer.amend(SECRET, secret, lambda now: record.with_manifest(now, text))

    async def _sweep(self, objects: list[Placed]) -> list[str]:
        """Deletes what Helm did not know of or has not got rid of, and names what lingers."""
        site, ledger, lingering = self._site, Ledger(self._site), []
        for kind, key in ledger.targets | {each.target for each in objects}:
            near = key.namespace == site.release.namespace
            live = await (site.fetch if near and objects else ledger.find)(kind, key)
            if live and self._is_ours(live):
                await site.writer.delete(kind, live, self._is_ours)
                if await site.fetch(kind, key):
                    lingering.append(f"{kind.kind} {key}")
        return sorted(lingering)

    def _disown(self, live: Document) -> Json | None:
        """Or garbage collection would delete what Helm has not."""
        owners = msgspec.json.decode(live.body)["metadata"].get("ownerReferences", [])
        others = [each for each in owners if each["uid"] != self._site.owner.parent.uid]
        return None if others == owners else {"metadata": {"ownerReferences": others or None}}

    def _is_spared(self, live: Document) -> bool:
        return self._site.marks.rival(live.meta) is not None or is_kept(live.meta.annotations)

    def _is_ours(self, live: Document) -> bool:
        uid = self._site.owner.parent.uid
        owned = any(each.uid == uid for each in live.meta.owner_references)
        return (owned or self._site.marks.claim(live.meta)) and not self._is_spared(live)
