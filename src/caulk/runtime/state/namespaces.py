"""How a pass treats a namespace in which the operator is forbidden to list.

A deleted namespace holds nothing, so the pass goes on. One that exists may hold anything, so the
pass waits. If the server does not show which is the case, the pass goes on, deletes nothing on the
strength of the incomplete listing, and says what it may have left behind.
"""

import time

from caulk.cache.cache import Cache
from caulk.cache.source import CacheSource
from caulk.kube.authorization import Existence, existence_of
from caulk.kube.errors import Forbidden
from caulk.kube.kinds import Kind
from caulk.runtime.spec.outcomes import Wait
from caulk.runtime.state.events import Recorder
from caulk.runtime.state.handle import current_pass
from caulk.runtime.state.logs import PassLog
from caulk.runtime.state.ownership import OwnerId

REASON = "NamespaceForbidden"
FRESH = 5.0
"""Reads reuse the answer to whether a namespace exists for this many seconds."""
_LAST_SEEN = "where one was last seen (if that namespace has been deleted, restart the operator)"


class Namespaces:
    def __init__(self, cache: Cache, recorder: Recorder | None) -> None:
        self._cache = cache
        self._recorder = recorder
        self._answers: dict[str, tuple[float, Existence]] = {}
        """Whether each namespace exists, and when that was asked.

        Only watched namespaces are here.
        """

    async def skip_if_gone(
        self, owner: OwnerId, what: str, namespace: str, refusal: Forbidden, *, seen: bool = False
    ) -> None:
        """Raises unless an owner may be deleted without deleting `what`, which it may not list.

        `seen` says that the cache still holds such an object. If the namespace had been deleted,
        the watch would have reported that object's deletion.
        """
        if not namespace or namespace == owner.key.namespace:
            raise refusal
        existence = await existence_of(self._cache.api, namespace)
        if existence is Existence.DELETED:
            return
        if existence is Existence.UNKNOWN and not self._cache.namespaces:
            # The operator watches the whole cluster, so its ClusterRole must lack a rule.
            raise refusal
        if existence is Existence.EXISTS or seen:
            why = "which still exists" if existence is Existence.EXISTS else _LAST_SEEN
            message = f"cannot reach {what} in namespace {namespace}, {why}: {refusal}"
            self._warn(owner, REASON, message)
            raise Wait(message, reason=REASON)
        message = (
            f"Gave up on {what} in namespace {namespace}, which has been deleted or no longer "
            "binds a role to the operator. If it still exists, clean up there by hand"
        )
        if handle := current_pass.get():
            PassLog(handle).warning("%s", message)
        self._warn(owner, "NamespaceSkipped", message)

    async def require_deleted(self, kind: Kind, namespace: str) -> None:
        """Raises `Wait` for a read in a namespace that was never listed, unless it has been
        deleted.
        """
        if await self._existence(namespace) is not Existence.DELETED:
            raise _unlisted(kind, namespace)

    async def missing_from(self, source: CacheSource, namespace: str) -> str:
        """Returns a namespace that a listing may have left out, or an empty string.

        `namespace` is the one that was listed, or is empty for all. Raises `Wait` if a forbidden
        one is known to exist.
        """
        if namespace in source.forbidden:
            await self.require_deleted(source.kind, namespace)
        missing = ""
        for each in () if namespace else sorted(source.forbidden):
            existence = await self._existence(each)
            if existence is Existence.EXISTS:
                raise _unlisted(source.kind, each)
            if existence is Existence.UNKNOWN:
                missing = each
        return missing

    def unlisted(self, kind: Kind | None) -> set[str]:
        """The namespaces in which a kind has never been listed, because that is forbidden."""
        return {each for source in self._cache if source.kind == kind for each in source.forbidden}

    async def wait_if_unlisted(self, kind: Kind | None, namespace: str) -> None:
        """Raises `Wait` if the namespace exists but could not be listed.

        Call this before concluding that an object which the cache lacks has gone.
        """
        unlisted = namespace in self.unlisted(kind)
        if kind and unlisted and await self._existence(namespace) is Existence.EXISTS:
            raise _unlisted(kind, namespace)

    def _warn(self, owner: OwnerId, reason: str, message: str) -> None:
        if self._recorder:
            self._recorder.record(owner, reason, message, warning=True)

    async def _existence(self, namespace: str) -> Existence:
        answer = self._answers.get(namespace)
        if answer is None or time.monotonic() - answer[0] > FRESH:
            existence = await existence_of(self._cache.api, namespace)
            answer = self._answers[namespace] = time.monotonic(), existence
        return answer[1]


def _unlisted(kind: Kind, namespace: str) -> Wait:
    return Wait(
        f"the operator is forbidden to list {kind} in namespace {namespace}: restore its role "
        "there, or take that out of --namespace",
        reason=REASON,
    )
