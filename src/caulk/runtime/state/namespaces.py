"""What a pass does about a namespace in which the operator is refused.

One that has been deleted holds nothing, and one that exists may hold anything, so a pass goes on
past the first and waits for the second. Where the server does not show which it is, a pass goes on
but deletes nothing for lack of what it could not see, and says what it may have left behind.
"""

import time

from caulk.cache.cache import Cache
from caulk.cache.source import Source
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
"""Seconds for which reads share an answer about a namespace."""
_LAST_SEEN = "where one was last seen (if that namespace has been deleted, restart the operator)"


class Namespaces:
    def __init__(self, cache: Cache, recorder: Recorder | None) -> None:
        self._cache = cache
        self._recorder = recorder
        self._answers: dict[str, tuple[float, Existence]] = {}
        """At most one for each of the operator's namespaces."""

    async def skip_if_gone(
        self, owner: OwnerId, what: str, namespace: str, refusal: Forbidden, *, seen: bool = False
    ) -> None:
        """Returns if an owner may go without deleting `what`, which a namespace refuses to show.

        `seen` says that the cache still holds such an object, whose deletion along with the
        namespace the watch would have reported.
        """
        if not namespace or namespace == owner.key.namespace:
            raise refusal
        existence = await existence_of(self._cache.api, namespace)
        if existence is Existence.DELETED:
            return
        if existence is Existence.UNKNOWN and not self._cache.namespaces:
            raise refusal  # it is the ClusterRole that lacks a rule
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
        """For a read in a namespace that was never listed: only a deleted one counts as empty."""
        if await self._existence(namespace) is not Existence.DELETED:
            raise _unlisted(kind, namespace)

    async def missing_from(self, source: Source, namespace: str) -> str:
        """For a list of one namespace or, given none, of all. Names one that the list may lack."""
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
        """Comes before taking an object that the cache lacks for one that has gone."""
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
