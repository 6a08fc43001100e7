"""Every write that a pass makes.

Each write is conditional on the version of the object that it was decided on. If the object has
changed, it is read again and the decision is made again, ownership included. So no write acts on
stale knowledge, a write whose reply was lost is safe to repeat, and a reply with a new version is
provably this pass's own doing, which need not wake it.
"""

from collections.abc import Callable
from typing import Literal, TypeAlias

from caulk.cache.cache import Cache
from caulk.kube.api import Propagation
from caulk.kube.codec import Json
from caulk.kube.errors import Conflict, Invalid, NotFound
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Key
from caulk.runtime.state.handle import current_pass
from caulk.runtime.state.objects import ClusterState
from caulk.runtime.verbs.blockers.removal import REMOVED, BlockerRemoval

ATTEMPTS = 8

Decide: TypeAlias = Callable[[Document], Json | None]


class Writer:
    def __init__(self, cache: Cache, state: ClusterState, manager: str) -> None:
        self._cache = cache
        self._state = state
        self._manager = manager
        self.on_removal: Callable[[str], None] | None = None
        """This is called with a message when fields that others set have been removed."""

    async def find(self, kind: Kind, key: Key, uid: str) -> Document | None:
        """Returns the object with that UID, from the cache if it is there.

        An empty UID matches any object of that name.
        """
        if (entry := self._cache.peek(kind, key)) and uid in (
            "",
            (known := entry.document).meta.uid,
        ):
            return known
        return await self._reread(kind, key, uid)

    async def amend(
        self, kind: Kind, known: Document, decide: Decide, *, subresource: str = ""
    ) -> Document | None:
        """Merges the patch that `decide` gives, if any. Returns `None` if the object has gone."""
        for attempts_left in reversed(range(ATTEMPTS)):
            patch = decide(known)
            if patch and await self._cache.wait_for_turn(kind, key := known.meta.key):
                # Another pass was writing the object, so this patch would only meet a conflict.
                if (live := await self.find(kind, key, known.meta.uid)) is None:
                    return None
                patch = decide(known := live)
            if not patch:
                return known
            version = known.meta.resource_version
            patch["metadata"] = {**(patch.get("metadata") or {}), "resourceVersion": version}
            try:
                return await self.send(kind, known.meta.key, known, patch, "merge", subresource)
            except (Conflict, NotFound):
                live = await self._reread(kind, known.meta.key, known.meta.uid)
                if live is None:
                    return None
                if not attempts_left or live.meta.resource_version == version:
                    raise
                known = live
        raise AssertionError("unreachable")

    async def delete(
        self,
        kind: Kind,
        known: Document,
        allowed: Callable[[Document], bool],
        propagation: Propagation = "Background",
    ) -> None:
        key, uid = known.meta.key, known.meta.uid
        for attempts_left in reversed(range(ATTEMPTS)):
            if not allowed(known) or known.meta.deleting:
                return
            try:
                async with self._cache.exchange(kind, key) as exchange:
                    version = known.meta.resource_version
                    left = await self._cache.api.delete(
                        kind, key, uid=uid, version=version, propagation=propagation
                    )
                    exchange.record_reply(left, writer=self._state)
                self._trace(kind, key, known, None)
                return
            except Conflict:
                if (live := await self._reread(kind, key, uid)) is None:
                    return
                if not attempts_left:
                    raise
                known = live

    async def create(self, kind: Kind, key: Key, obj: Json) -> Document:
        """Creates an object.

        Unlike `apply`, this lets the server drop fields that it does not know.
        """
        async with self._cache.exchange(kind, key) as exchange:
            made = await self._cache.api.create(kind, key.namespace, obj, manager=self._manager)
            exchange.record_reply(made, writer=self._state)
        self._trace(kind, key, None, made)
        if write_history := self._state.write_history:
            write_history.wrote((kind, key, self._state.cluster), obj, None, made, [])
        return made

    async def apply(self, kind: Kind, key: Key, known: Document | None, intent: Json) -> Document:
        """Applies to exactly `known`, or creates if that is `None`. Otherwise raises `Conflict`.

        Fields of `known` that the intent cannot stand beside are removed: see `blockers`.
        """
        if known is None:
            return await self._apply(kind, key, None, intent)
        if REMOVED in known.meta.annotations:
            known = await self.removal(kind).finish(known)
        try:
            return await self._apply(kind, key, known, intent)
        except Invalid as error:
            known = await self.removal(kind).for_apply(known, intent, error)
        return await self._apply(kind, key, known, intent)

    def removal(self, kind: Kind) -> BlockerRemoval:
        return BlockerRemoval(self, self._cache.api, self._state, self._manager, kind)

    def as_manager(self, manager: str) -> "Writer":
        return Writer(self._cache, self._state, manager)

    async def _apply(self, kind: Kind, key: Key, known: Document | None, intent: Json) -> Document:
        if known is None:
            # No object is ever at version 1, and the server ignores a version when it creates.
            guards = {"resourceVersion": "1"}
        else:
            guards = {"resourceVersion": known.meta.resource_version, "uid": known.meta.uid}
        guarded = {**intent, "metadata": {**intent["metadata"], **guards}}
        try:
            return await self.send(kind, key, known, guarded, "apply")
        except Invalid as error:
            if any(cause.field == "metadata.uid" for cause in error.causes):
                raise Conflict(409, "Conflict", f"{kind.kind} {key} has been replaced") from None
            raise

    async def send(
        self,
        kind: Kind,
        key: Key,
        known: Document | None,
        patch: Json,
        how: Literal["apply", "merge"],
        subresource: str = "",
    ) -> Document:
        write_history, target = self._state.write_history, (kind, key, self._state.cluster)
        managers = await write_history.managers(self._cache.api, target) if write_history else []
        async with self._cache.exchange(kind, key) as exchange:
            reply = await self._cache.api.patch(
                kind,
                key,
                patch,
                manager=self._manager,
                how=how,
                force=how == "apply",
                subresource=subresource,
            )
            written = reply.meta.resource_version
            if subresource == "scale":  # Its reply is a Scale, and not the object.
                live = await self._cache.api.get(kind, key)
                if live is None or live.meta.uid != reply.meta.uid:
                    raise NotFound(404, "NotFound", f"{kind.kind} {key} has gone")
                reply = live
            writer = self._state if reply.meta.resource_version == written else None
            exchange.record_reply(None if reply.meta.vanished else reply, writer=writer)
        self._trace(kind, key, known, reply)
        if self._state.refused:
            self._state.refused.pop((kind, key), None)
        if write_history:
            write_history.wrote(target, patch, known, reply, managers)
        return reply

    def _trace(self, kind: Kind, key: Key, before: Document | None, after: Document | None) -> None:
        if (handle := current_pass.get()) and handle.on_write:
            handle.on_write(kind, key, self._state.cluster, before, after)

    async def _reread(self, kind: Kind, key: Key, uid: str) -> Document | None:
        live = await self._cache.fetch(kind, key)
        return live if live and uid in ("", live.meta.uid) else None
