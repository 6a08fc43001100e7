"""Removing a release, and nothing that has since become somebody else's."""

from caulk.formats.errors import FormatError
from caulk.helm.errors import Refused
from caulk.helm.marks import is_kept
from caulk.helm.process.commands import Commands
from caulk.helm.release import backoff, record
from caulk.helm.release.custody import Custody
from caulk.helm.release.history import Duplicate, History, in_force, status_of
from caulk.helm.release.hooks import mark_hooks
from caulk.helm.release.ledger import Ledger
from caulk.helm.release.site import Placed, Site
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError
from caulk.kube.kinds import SECRET
from caulk.kube.wire import Document
from caulk.runtime.outcomes import Wait

_NO_INPUTS = ""


class Removal:
    def __init__(self, site: Site, commands: Commands) -> None:
        self._site = site
        self._commands = commands
        self._history = History(site)
        self._custody = Custody(site, self._history)
        self._values: Json = {}

    async def run(self, *, wait: bool) -> None:
        site = self._site
        site.memory.revision = None
        backoff.hold(site, _NO_INPUTS)
        try:
            secrets = await self._revisions()
            if site.subject.orphaning or (secrets and not await self._is_tied(secrets)):
                await self._custody.set_free(secrets)
                site.log.info("Left release %s in place", site.release.name)
                return
            lingering = await self._sweep(await self._uninstall(secrets) if secrets else [])
            if wait and lingering:
                raise Wait(f"{', '.join(lingering[:5])} must go first", after=1)
            for secret in await self._history.ours() if secrets else ():
                await self._history.delete(secret)
        except (Refused, ApiError, FormatError) as error:
            failure = site.error("UninstallError", error, self._values)
            raise backoff.begin(site, _NO_INPUTS, failure) from None

    async def _revisions(self) -> list[Document]:
        try:
            return await self._history.ours()
        except (Duplicate, record.Unreadable) as error:
            self._site.log.warning("Not running Helm's uninstall: %s", str(error))
            return []

    async def _is_tied(self, secrets: list[Document]) -> bool:
        """Not if it was never taken over, or was orphaned while the operator was not looking.

        Helm drops a Secret's references, so that only the objects may have them.
        """
        site, last = self._site, in_force(secrets)
        if any(site.marks.refers(each.meta) for each in secrets):
            return True
        if last is None and status_of(secrets[-1]).startswith("uninstall"):
            return True
        stored, found = await self._history.record((last or secrets[-1]).meta.key), False
        for kind, key, _ in await site.objects(stored.manifest):
            near = key.namespace == site.release.namespace
            if near and (live := await site.fetch_if_allowed(kind, key)):
                if site.marks.refers(live.meta):
                    return True
                found = True
        return last is None and not found and self._history.is_adopted(secrets[-1])

    async def _uninstall(self, secrets: list[Document]) -> list[Placed]:
        """The objects that are to be gone."""
        site, history = self._site, self._history
        last = in_force(secrets) or secrets[-1]
        stored = await history.record(last.meta.key)
        objects, self._values = await site.objects(stored.manifest), stored.config or {}
        if status_of(last) != "uninstalled":
            for secret in secrets:  # Helm goes by the newest, whatever became of it
                if secret is not last:
                    await history.delete(secret)
            await self._custody.before_uninstall(last.meta.key)
            await self._commands.uninstall()
            if secret_now := await site.fetch(SECRET, last.meta.key):
                await mark_hooks(site, record.decode(secret_now))
            site.log.info("Uninstalled release %s", site.release.name)
        return [each for each in objects if not is_kept(each.annotations)]

    async def _sweep(self, objects: list[Placed]) -> list[str]:
        """Deletes what Helm did not know of or has not got rid of, and names what lingers."""
        site, ledger, lingering = self._site, Ledger(self._site), []
        for recorded, key in ledger.targets | {each.target for each in objects}:
            if (kind := await site.served(recorded)) is None:
                site.report_unserved(recorded, key)
                continue
            near = key.namespace == site.release.namespace
            live = await (site.fetch if near and objects else ledger.find)(kind, key)
            if live and self._is_ours(live):
                await site.writer.delete(kind, live, self._is_ours)
                if await site.fetch(kind, key):
                    lingering.append(f"{kind.kind} {key}")
        return sorted(lingering)

    def _is_ours(self, live: Document) -> bool:
        return self._site.marks.owns(live.meta) and self._site.marks.deletable(live.meta)
