"""What a pass found missing in a cluster and cannot watch: a kind, a namespace or a permission.

Few roles may watch CRDs, Namespaces or RoleBindings. So the server is asked every few seconds, with
one request for each kind and namespace however many objects wait, and their passes stay on the
back-off until the answer changes.
"""

from typing import NamedTuple

from caulk.cache.groups import Groups
from caulk.cache.source import Subscriber, Topic
from caulk.kube.api import Api
from caulk.kube.errors import ApiError, Error, Forbidden, NotFound, UnknownKind
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key

INTERVAL = 2.0
_NAME = "caulk-probe"


class Prerequisite(NamedTuple):
    kind: Kind
    namespace: str | None = None
    """Where a child of that kind must be possible. With `None`, the kind need only be served."""


def is_missing_prerequisite(error: Error) -> bool:
    """The server gives a refusal by RBAC no cause, so only its words tell it from a quota's."""
    by_rbac = isinstance(error, Forbidden) and any(
        f"cannot {verb} resource" in error.message for verb in ("patch", "create")
    )
    return by_rbac or isinstance(error, NotFound | UnknownKind)


class Prerequisites:
    """Subscribe to a `Prerequisite` that is missing. It is asked about until it is there."""

    def __init__(self, api: Api, manager: str) -> None:
        self.missing: set[Prerequisite] = set()
        self._api = api
        self._manager = manager
        self._subscribers = Groups[Topic, Subscriber]()

    def subscribe(self, topic: Topic, subscriber: Subscriber) -> None:
        assert isinstance(topic, Prerequisite)
        self._subscribers.add(topic, subscriber)
        self.missing.add(topic)

    def unsubscribe(self, topic: Topic, subscriber: Subscriber) -> None:
        self._subscribers.discard(topic, subscriber)
        if topic not in self._subscribers:
            self.missing -= {topic}

    async def check(self) -> None:
        for each in list(self.missing):
            if each in self.missing and await self._is_there(each):
                self.missing.discard(each)
                for subscriber in self._subscribers[each]:
                    subscriber.wake(each.kind, Key(each.namespace or "", ""))

    async def _is_there(self, wanted: Prerequisite) -> bool:
        """Applies an empty object as a dry run. The server validates it only after all the rest."""
        kind, namespace = wanted
        empty = {"apiVersion": kind.api_version, "kind": kind.kind, "metadata": {"name": _NAME}}
        try:
            await self._api.endpoint(kind)
            if namespace is not None:
                key, manager = Key(namespace, _NAME), self._manager
                await self._api.patch(kind, key, empty, manager=manager, how="apply", dry_run=True)
        except Error as error:
            answered = isinstance(error, ApiError) and error.status in (400, 403, 409, 422)
            return answered and not is_missing_prerequisite(error)
        return True
