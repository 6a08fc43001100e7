"""What one pass needs in order to work on one release."""

from collections.abc import AsyncIterator, Iterable
from typing import Any, NamedTuple

from caulk.cache.informer import Informer
from caulk.cache.source import Topic
from caulk.helm import manifest
from caulk.helm.errors import Reason, ReleaseError
from caulk.helm.marks import Marks
from caulk.helm.placeholders import drop_placeholders
from caulk.helm.release.creations import Checkpoint
from caulk.helm.release.state import ReleaseState, Target
from caulk.kube.api import Selection
from caulk.kube.codec import Json
from caulk.kube.errors import Forbidden, UnknownKind, UsageError
from caulk.kube.kinds import SECRET, Kind
from caulk.kube.secrecy import credentials_in, hide, spell, spellings
from caulk.kube.versions import served_version
from caulk.kube.wire import Document, Key
from caulk.runtime.api import Context, Fail, Wait
from caulk.runtime.library import CurrentPass, secrets_of

LONGEST_MESSAGE = 4096


class ManifestObject(NamedTuple):
    """An object of a manifest, and where it goes."""

    kind: Kind
    """The kind, at the body's version if the server serves that, or else at one that it does."""
    key: Key
    body: Json

    @property
    def target(self) -> Target:
        return self.kind, self.key

    @property
    def is_outdated(self) -> bool:
        return bool(self.body["apiVersion"] != self.kind.api_version)

    @property
    def annotations(self) -> Json:
        return self.body["metadata"].get("annotations") or {}


class ReleaseScope:
    def __init__(self, ctx: Context, chart: str) -> None:
        work = self._pass = CurrentPass.of(ctx)
        self.controller = work.controller
        if CurrentPass.is_remote(ctx):
            raise UsageError("a chart is released only in the operator's own cluster")
        if self.controller.finalize is None:
            raise UsageError(
                f"controller {self.controller.name} needs a finalize function "
                "that calls the chart's uninstall"
            )
        self.log = ctx.log
        self.owner = work.owner
        self.writer = work.owner.writer
        self.cache = work.cache
        self.marks = Marks(work.owner.id, chart)
        self.release = self.marks.release
        self.state = work.note((ReleaseState, chart), ReleaseState)
        self.namespaces = work.namespaces
        self.checkpoint: Checkpoint | None = None
        """From just before this pass's last install, upgrade or rollback by Helm 3."""
        self._secrets: list[Json] = []
        self.seen_secrets = secrets_of(ctx)
        self._public = self.seen_secrets.public

    @property
    def orphaning(self) -> bool:
        return self._pass.orphaning

    @property
    def seen_in_foreground(self) -> bool:
        return self._pass.seen_in_foreground

    def require_namespace(self) -> None:
        if not self.release.namespace:
            raise Fail("a release lives in its object's namespace, so the kind must be namespaced")

    async def follow(self, selection: Selection, topic: Topic) -> Informer | None:
        """Subscribes the release's owner to changes. Returns `None` if the watch is forbidden."""
        endpoint = await self._pass.endpoint(selection.kind)
        informer = self.cache.informer(selection, endpoint, kept=False)
        self._pass.subscribe(informer, topic)
        try:
            await informer.ready()
        except Forbidden:
            return None  # the watch itself logs the rule that is missing
        return informer

    async def read(self, text: str) -> list[Any]:
        return await manifest.off_loop(manifest.read, text)

    async def place(
        self, documents: Iterable[Any], *, nameless: bool = False
    ) -> AsyncIterator[ManifestObject]:
        """Yields each object of the documents, after marking it and dropping its placeholders."""
        async for each in self._locate(documents):
            self.marks.put(each.body, each.key.namespace)
            drop_placeholders(each.kind, each.body)
            if each.key.name or nameless:
                yield each

    async def objects(self, text: str, *, marked: bool = True) -> list[ManifestObject]:
        found = (self.place if marked else self._locate)(await self.read(text))
        return [each async for each in found if each.key.name]

    async def _locate(self, documents: Iterable[Any]) -> AsyncIterator[ManifestObject]:
        """Yields each object with its namespace, which is empty if its kind is unknown."""
        for kind, body in manifest.objects(documents):
            metadata, namespace = body["metadata"], ""
            if served := await self.served(kind):
                kind = served
                if (await self._pass.endpoint(kind)).namespaced:
                    namespace = str(metadata.get("namespace") or self.release.namespace)
            if kind == SECRET:
                self._secrets.append(body)
            yield ManifestObject(kind, Key(namespace, str(metadata.get("name") or "")), body)

    async def served(self, kind: Kind) -> Kind | None:
        """Returns the kind at a version that is served, or `None`. Raises if discovery fails."""
        try:
            await self.cache.api.endpoint(kind)
        except UnknownKind:
            return await served_version(self.cache.api, kind)
        return kind

    async def fetch(self, kind: Kind, key: Key) -> Document | None:
        """Reads an object from the server, at whichever version the server has."""
        if (served := await self.served(kind)) is None:
            return None
        live = await self.cache.fetch(served, key)
        # A 404 for the version rather than the object makes discovery forget the kind. The caller
        # has the old version in hand and would write to it, so the pass must start again.
        if live is None and not self.cache.api.discovery.known(served) and await self.served(kind):
            raise Wait(f"the versions that the server has of {kind.kind} have changed", after=1)
        return live

    def report_unserved(self, kind: Kind, key: Key) -> None:
        """Warns that an object may remain, as a CRD that serves no version looks deleted."""
        self.log.warning(
            "Cannot delete or keep track of %s %s, because the server serves no version of that "
            "kind. If its CRD still exists, so may the object",
            kind.kind,
            key,
        )

    async def fetch_if_allowed(self, kind: Kind, key: Key) -> Document | None:
        """Treats a forbidden object as absent, since we cannot have marked what we may not read."""
        try:
            return await self.fetch(kind, key)
        except Forbidden:
            return None

    def error(self, reason: Reason, cause: Exception, values: Json) -> ReleaseError:
        rendered = (each for secret in self._secrets for each in spellings(secret))
        detail = hide(str(cause), rendered, self._public)
        message = hide(detail, spell(credentials_in(values)), self._public)
        return ReleaseError(
            message[:LONGEST_MESSAGE], reason=reason, detail=detail[:LONGEST_MESSAGE]
        )
