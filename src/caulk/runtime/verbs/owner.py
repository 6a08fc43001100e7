"""The object that a pass is about, and its finalizers."""

from typing import Any

from caulk.cache.cache import Cache
from caulk.cache.informer import Informer
from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Meta
from caulk.runtime.controller import Controller
from caulk.runtime.outcomes import Superseded
from caulk.runtime.subject import Subject
from caulk.runtime.verbs.ownership import Parent
from caulk.runtime.verbs.writer import Decide, Writer


class Owner:
    def __init__(
        self,
        controller: Controller[Any],
        cache: Cache,
        informer: Informer,
        subject: Subject,
        document: Document,
    ) -> None:
        self.parent = Parent(
            controller.operator, controller.name, controller.kind, subject.key, subject.uid
        )
        self.writer = Writer(cache, subject, controller.field_manager)
        self.meta = document.meta
        """As it was when the pass began."""
        self._controller = controller
        self._cache = cache
        self._informer = informer
        self._subject = subject
        self._document = document

    def latest(self) -> Document:
        """Raises `Superseded` if it has gone, or now belongs to another shard."""
        entry = self._informer.store.get(self._subject.key)
        if entry is not None and entry.version != self._document.meta.resource_version:
            self._document = entry.document
        if entry is None or self._document.meta.uid != self.meta.uid:
            raise Superseded(f"{self.parent.kind.kind} {self.parent.key} has gone")
        return self._document

    async def confirm(self) -> bool:
        """Whether, by a live read, nobody else has changed or deleted it since the pass began."""
        await self._cache.fetch(self.parent.kind, self.parent.key)
        return not self._subject.changed

    async def amend(self, decide: Decide, *, subresource: str = "") -> None:
        def if_still_ours(document: Document) -> Json | None:
            self.latest()
            return decide(document)

        kind = self.parent.kind
        if not await self.writer.amend(kind, self.latest(), if_still_ours, subresource=subresource):
            raise Superseded(f"{kind.kind} {self.parent.key} has gone")

    async def hold(self, finalizer: str, *, noting: Kind | None = None) -> None:
        """Saves a finalizer. A kind that no declaration names is noted beside it, to be swept."""

        def add(document: Document) -> Json | None:
            meta, changes = document.meta, dict[str, Any]()
            if finalizer not in meta.finalizers:
                if meta.deleting:
                    raise Superseded(f"{self.parent.kind.kind} {meta.key} is being deleted")
                changes["finalizers"] = [*meta.finalizers, finalizer]
            if noting and noting not in (kinds := noted_kinds(meta, finalizer)):
                names = (f"{kind.api_version}/{kind.kind}" for kind in (*kinds, noting))
                changes["annotations"] = {finalizer: ",".join(names)}
            return {"metadata": changes} if changes else None

        await self.amend(add)

    async def release(self, *finalizers: str) -> None:
        def remove(document: Document) -> Json | None:
            kept = [each for each in document.meta.finalizers if each not in finalizers]
            return None if kept == document.meta.finalizers else {"metadata": {"finalizers": kept}}

        await self.amend(remove)


def noted_kinds(meta: Meta, finalizer: str) -> list[Kind]:
    kinds = []
    for name in meta.annotations.get(finalizer, "").split(","):
        api_version, _, kind = name.rpartition("/")
        try:
            kinds.append(Kind(api_version, kind))
        except UsageError:
            continue  # anybody who can edit the object can put anything here
    return kinds
