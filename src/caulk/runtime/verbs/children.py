"""Making, keeping and deleting a pass's children, and never anything else.

A plain server-side apply takes over any namesake, and erases what another owner put there. Here a
child is created only if its name is free, and written only at a version that is proven ours.
"""

from collections.abc import Coroutine, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import msgspec

from caulk.cache.compact import Entry
from caulk.cache.informer import Informer
from caulk.kube.api import Selection
from caulk.kube.codec import Json, intent
from caulk.kube.errors import Conflict, NotFound, UnknownKind, UsageError
from caulk.kube.kinds import SECRET, Kind, KindLike, kind_of, model_of
from caulk.kube.selectors import LabelSelector
from caulk.kube.wire import Document, Key
from caulk.runtime.declarations import covered
from caulk.runtime.logs import PassLog
from caulk.runtime.secrets import encode_string_data
from caulk.runtime.verbs.adoption import check_adoption, missing_marks
from caulk.runtime.verbs.fingerprints import Applied, digest, fingerprint
from caulk.runtime.verbs.owner import noted_kinds
from caulk.runtime.verbs.ownership import OWNER_LABEL, Tie
from caulk.runtime.verbs.reads import Objects
from caulk.runtime.verbs.writer import ATTEMPTS

if TYPE_CHECKING:
    from caulk.runtime.verbs.site import Site

_IN_USE = "in use"
"""A topic on which nothing is ever announced. It keeps a wildcard's watch running."""


class Children:
    def __init__(self, site: "Site") -> None:
        self._controller = site.controller
        self._access = site.access
        self._owner = site.owner
        self._parent = site.parent
        self._writer = site.writer
        self._presence = site.presence
        self._reads = site.reads
        self._token = site.token
        self._tally = site.tally
        self._term = site.access.children_of(site.parent.key, site.parent.uid)
        # By group, since one object can be named at several versions.
        self._wanted: dict[tuple[str, str, Key], int | None] = {}
        self._pruned: set[tuple[str, str]] = set()
        self._minded: set[Kind] = set()
        self._under_way = 0
        self._failed = False

    def put(
        self, obj: object, *, once: bool, adopt: bool, retain: bool, controlling: bool
    ) -> Coroutine[Any, Any, Any]:
        """Counts from the call, so that `prune` knows of one that is never awaited."""

        async def put() -> Any:
            try:
                model = model_of(obj)
                body = await self._put(
                    kind_of(model), intent(obj), once, adopt, retain, controlling
                )
                return self._reads.decode(model, body)
            except BaseException:
                self._failed = True
                raise
            finally:
                self._under_way -= 1
                self._token.applying -= 1

        self._under_way += 1
        self._token.applying += 1
        return put()

    async def list(self, model: KindLike) -> Objects[Any]:
        informer = await self._informer(kind_of(model))
        self._minded.add(informer.kind)
        store = informer.store
        keys = store.filed(self._term)
        ours = [k for k in keys if (entry := store.get(k)) and self._is_ours(informer.kind, entry)]
        return self._reads.objects(model, informer, ours)

    async def prune(self, models: tuple[KindLike, ...]) -> None:
        if not models:
            raise UsageError("name the kinds to prune, as in ctx.prune(Deployment, Service)")
        if self._owner.meta.deleting:
            raise UsageError("children go with their owner; to delete one sooner, use ctx.delete")
        informers = [await self._informer(kind_of(model)) for model in models]
        self._minded.update(each.kind for each in informers)
        if self._under_way:
            raise UsageError("await every apply and create before prune")
        unwanted = [(each.kind, child) for each in informers for child in self._unwanted(each)]
        self._pruned.update((each.kind.group, each.kind.kind) for each in informers)
        if unwanted and (doubt := self._doubt):
            PassLog(self._token).warning("Pruned nothing, because %s in this pass", doubt)
        elif unwanted and await self._owner.confirm():
            for kind, child in unwanted:
                await self._writer.delete(kind, child, partial(self._prunable, kind))

    @property
    def _doubt(self) -> str | None:
        """Why a child that the pass did not apply may be wanted all the same."""
        if self._token.skipped:
            return "an object that does not fit its model was skipped"
        return "an apply failed" if self._failed else None

    def strays(self) -> Sequence[tuple[Kind, Key]]:
        """Children that the pass has not applied, of kinds that it neither pruned nor listed."""
        strays = []
        for each in () if self._doubt else self._access.all_owned():
            if each.kind not in self._minded:
                for child in self._unwanted(each):
                    strays.append((each.kind, child.meta.key))
        return strays

    def _unwanted(self, informer: Informer) -> Sequence[Document]:
        kind, store, unwanted = informer.kind, informer.store, []
        for key in store.filed(self._term):
            entry = None if (kind.group, kind.kind, key) in self._wanted else store.get(key)
            if entry and self._prunable(kind, child := entry.document):
                unwanted.append(child)
        return unwanted

    async def sweep(self) -> None:
        """Deletes the children that garbage collection cannot reach.

        They are listed live: a cache that is a moment behind would let the owner go without them.
        """
        cache, owns = self._access.cache, self._access.declared.owns
        labels = LabelSelector.of({OWNER_LABEL: self._parent.uid})
        noted = noted_kinds(self._owner.latest().meta, self._controller._children_finalizer)
        for kind in dict.fromkeys([*owns, *noted]):
            if kind._wildcard or not covered(kind, owns):
                continue

            def is_far(child: Document, kind: Kind = kind) -> bool:
                return self._parent.tie_to(kind, child.meta) == "finalizer"

            try:
                for namespace in cache.scope(await cache.api.endpoint(kind)):
                    selection = Selection(kind, namespace, labels, metadata_only=True)
                    async for page in cache.api.pages(selection):
                        for child in page.items:
                            await self._writer.delete(kind, child, is_far)
            except (NotFound, UnknownKind):
                continue  # its CRD has gone, and its objects with it

    def _prunable(self, kind: Kind, child: Document) -> bool:
        return (
            (kind.group, kind.kind, child.meta.key) not in self._wanted
            and self._parent.tie_to(kind, child.meta) in ("reference", "finalizer")
            and not child.meta.deleting
        )

    async def _informer(self, kind: Kind) -> Informer:
        if not covered(kind, self._access.declared.owns):
            raise self._access.undeclared(kind, "have children of kind", "owns=[...]")
        informer = self._access.owned(kind, await self._reads.endpoint(kind))
        assert informer is not None
        if kind not in self._access.declared.owns:
            self._reads.subscribe(informer, _IN_USE)
        if not informer.synced:
            await informer.ready()
        return informer

    async def _put(
        self, kind: Kind, child: Json, once: bool, adopt: bool, retain: bool, controlling: bool
    ) -> bytes:
        if kind == SECRET:
            self._token.secrets.bodies.append(msgspec.json.encode(child))
            encode_string_data(child)
        informer = await self._informer(kind)
        key = await self._place(kind, child["metadata"])
        identity = kind.group, kind.kind, key
        if identity[:2] in self._pruned:
            raise UsageError(f"prune would delete {kind.kind} {key} on every pass: call it last")
        self._wanted.setdefault(identity, None)

        cluster = self._parent.cluster
        reachable = not cluster and self._parent.key.namespace in ("", key.namespace)
        tie: Tie = "retained" if retain else "reference" if reachable else "finalizer"
        self._parent.stamp(kind, key, child, tie, controlling=controlling)
        if tie == "finalizer":
            declared = kind in self._access.declared.owns
            noting = kind if self._owner.meta.deleting or not declared else None
            await self._owner.hold(self._controller._children_finalizer, noting=noting)
            if cluster:
                await self._owner.note_cluster(cluster)

        wanted, applied = digest(child), self._presence.applied
        if not once:
            if self._wanted[identity] not in (None, wanted):
                raise UsageError(
                    f"{kind.kind} {key} was applied differently earlier in this pass, and each "
                    "would undo the other: say all that you want in one apply"
                )
            self._wanted[identity] = wanted
        entry, last = informer.store.get(key), applied.get((kind, key))
        if entry is None or not self._is_ours(kind, entry):
            known = None  # the cache cannot say that it is absent or foreign; the server will
        elif once or (last and last.intent == wanted and last.holds_for(entry, child)):
            self._tally.writes_skipped += 1
            return entry.body
        else:
            known = entry.document

        applied.pop((kind, key), None)  # first, since a write whose reply is lost may land
        reply = await self._write(kind, key, known, child, once, adopt)
        if not once:
            version, entry = reply.meta.resource_version, informer.store.get(key)
            made = entry if entry and entry.version == version else fingerprint(reply.body, child)
            applied[kind, key] = Applied(wanted, version, made)
        return reply.body

    def _is_ours(self, kind: Kind, entry: Entry) -> bool:
        """The index knows the owner, but not the name by which the cluster was reached."""
        return self._term in entry.terms and (
            self._controller._reach is None
            or self._parent.tie_to(kind, entry.document.meta) is not None
        )

    async def _write(
        self, kind: Kind, key: Key, known: Document | None, child: Json, once: bool, adopt: bool
    ) -> Document:
        for attempts_left in reversed(range(ATTEMPTS)):
            try:
                if known is None or not once:
                    return await self._writer.apply(kind, key, known, child)
                if marks := missing_marks(known, child):
                    return await self._writer.send(kind, key, known, marks, "merge")
                return known
            except Conflict:
                if not attempts_left:
                    raise
            known = await self._access.cache.fetch(kind, key)
            if known is not None and not self._parent.tie_to(kind, known.meta):
                await check_adoption(
                    self._controller, self._owner, self._parent, kind, known, asked=adopt
                )
        raise AssertionError("unreachable")

    async def _place(self, kind: Kind, metadata: Json) -> Key:
        if metadata.get("generateName"):
            raise UsageError(
                f"generateName would make another {kind.kind} on every retry: use ctx.name(...)"
            )
        if any(map(metadata.get, ("uid", "resourceVersion", "managedFields"))):
            raise UsageError(
                f"this {kind.kind} was read from the server, and applying it would claim every "
                "field: build a new one with only what you want, or use ctx.patch"
            )
        if not isinstance(name := metadata.get("name"), str) or not name:
            raise UsageError(f"a {kind.kind} needs metadata.name")
        endpoint = await self._reads.endpoint(kind)
        key = self._reads.place(kind, endpoint, name, metadata.pop("namespace", None))
        self._access.check_scope(kind, key.namespace)
        parent = self._parent
        itself = (kind.group, kind.kind, key) == (parent.kind.group, parent.kind.kind, parent.key)
        if itself and not parent.cluster:
            raise UsageError(f"{self._token} cannot be its own child: use ctx.patch")
        return key
