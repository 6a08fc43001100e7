"""Writing to the pass's own object, however often others change it.

A write is first made conditional on the version that it was decided on, like any other. But an
object that changes more often than a request takes is never still at that version. So after a
conflict the write is decided again, and made conditional only on the object's UID and on the values
that it depends on.
"""

from collections.abc import Sequence

from caulk.cache.cache import Cache
from caulk.kube.api import Selection
from caulk.kube.codec import Json
from caulk.kube.errors import Conflict, Error, Invalid, NotFound, Unreachable
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document
from caulk.runtime.state.objects import ClusterState
from caulk.runtime.verbs.tested_patch import Path, tested_patch
from caulk.runtime.verbs.writer import ATTEMPTS, Decide, Writer


class OwnerWriter(Writer):
    def __init__(self, cache: Cache, state: ClusterState, manager: str, shard: Selection) -> None:
        super().__init__(cache, state, manager)
        self._shard = shard

    async def amend(
        self,
        kind: Kind,
        known: Document,
        decide: Decide,
        *,
        subresource: str = "",
        relies_on: Sequence[Path] = (),
    ) -> Document | None:
        """Patches an object as `Writer.amend` does.

        `relies_on` names the paths that `decide` reads, besides those that its patch replaces.
        """
        key, uid = known.meta.key, known.meta.uid
        if uid != self._state.uid or kind != self._shard.kind:
            return await super().amend(kind, known, decide, subresource=subresource)
        contended = False
        for attempts_left in reversed(range(ATTEMPTS)):
            patch = decide(known)
            if patch and await self._cache.wait_for_turn(kind, key):
                # Another pass was writing the object, so this patch would only meet a conflict.
                if (live := await self.find(kind, key, uid)) is None:
                    return None
                patch = decide(known := live)
            if not patch:
                return known
            version = known.meta.resource_version
            try:
                if contended:
                    return await self._send_tested(known, patch, subresource, relies_on)
                metadata = {**(patch.get("metadata") or {}), "resourceVersion": version}
                patch = {**patch, "metadata": metadata}
                return await self.send(kind, key, known, patch, "merge", subresource)
            except Error as error:
                if not _is_race(error, tested=contended):
                    raise
                if (live := await self._reread(kind, key, uid)) is None:
                    return None
                moved = live.meta.resource_version != version
                if not attempts_left and moved and isinstance(error, Invalid):
                    message = f"others keep changing the same fields of {kind.kind} {key}"
                    raise Conflict(409, "Conflict", message) from None
                if not attempts_left or not (moved or contended):
                    raise
                known, contended = live, moved
        raise AssertionError("unreachable")

    async def _send_tested(
        self, known: Document, patch: Json, subresource: str, relies_on: Sequence[Path]
    ) -> Document:
        kind, key = self._shard.kind, known.meta.key
        paths = [
            ("metadata", "uid"),
            ("metadata", "deletionTimestamp"),
            *(("metadata", "labels", term.key) for term in self._shard.labels.terms),
            *relies_on,
        ]
        history, target = self._state.write_history, (kind, key, self._state.cluster)
        managers = await history.managers(self._cache.api, target) if history else []
        async with self._cache.exchange(kind, key) as exchange:
            reply = await self._cache.api.patch(
                kind,
                key,
                tested_patch(known.body, patch, paths),
                manager=self._manager,
                how="json",
                subresource=subresource,
            )
            # The reply may hold others' changes too, so it wakes the object as theirs would.
            exchange.record_reply(None if reply.meta.vanished else reply)
        self._trace(kind, key, known, reply)
        if history:
            history.wrote(target, patch, known, reply, managers)
        return reply


def _is_race(error: Error, *, tested: bool) -> bool:
    """Whether reading the object again may show what to do next."""
    if isinstance(error, Invalid):
        # A JSON Patch whose test fails is refused without a cause.
        return tested and not error.causes
    # The client never repeats a JSON Patch whose reply was lost.
    return isinstance(error, Conflict | NotFound) or (tested and isinstance(error, Unreachable))
