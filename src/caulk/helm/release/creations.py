"""Replaying a watch, to learn of every object made since Helm started, even one that has gone."""

import msgspec

from caulk.kube.api import Api, Selection
from caulk.kube.kinds import SECRET
from caulk.kube.selectors import LabelSelector
from caulk.kube.wire import Document, Key, document, parse

_LONGEST_REPLAY = 10
"""In seconds."""


class _Event(msgspec.Struct):
    type: str
    object: msgspec.Raw


_event = msgspec.json.Decoder(_Event)


class Checkpoint:
    """A moment before a Helm command, as the resource version of a list of its revisions."""

    def __init__(self, api: Api, revisions: Selection, version: str, uids: set[str]) -> None:
        self._api = api
        self._revisions = revisions
        self._version = version
        self._uids = uids

    @classmethod
    async def take(cls, api: Api, release: Key) -> "Checkpoint":
        labels = LabelSelector.of({"owner": "helm", "name": release.name})
        revisions = Selection(SECRET, release.namespace, labels, metadata_only=True)
        page = await api.page(revisions, {})
        return cls(api, revisions, page.version, {each.meta.uid for each in page.items})

    def precedes(self, secret: Document) -> bool:
        """Whether a revision came later. So did its hooks then, since Helm stores it first."""
        return secret.meta.uid not in self._uids

    async def version_now(self, selection: Selection) -> int | None:
        """The kind's present version, or `None` if the checkpoint means nothing for that kind.

        A hook's kind is not known before Helm runs, so the checkpoint is a version of Secrets. It
        holds for another kind if one etcd numbers both, and successive lists are then in order.
        """
        lists = (self._revisions, selection, self._revisions)
        now = [(await self._api.page(each, {"limit": "1"})).version for each in lists]
        if not all(each.isdecimal() for each in (self._version, *now)):
            return None
        versions = [int(each) for each in (self._version, *now)]
        return versions[2] if versions == sorted(versions) else None

    async def created_since(self, selection: Selection, until: int | None = None) -> list[Document]:
        """Every object made before the event at version `until`, or none if that is not reached.

        Without `until`, it gives those that the server tells of at once, which may not be all.
        """
        endpoint, created = await self._api.endpoint(selection.kind), list[Document]()
        seconds = 1 if until is None else _LONGEST_REPLAY
        query = {"watch": "true", "timeoutSeconds": str(seconds), "resourceVersion": self._version}
        async with self._api.transport.stream(
            endpoint.path(selection.namespace),
            query={**selection.query(), **query},
            accept=selection.accept(listing=False),
            deadline=seconds + self._api.limits.watch_grace,
        ) as lines:
            while raw := await anext(lines, b""):
                if (event := parse(_event, raw)).type == "ERROR":
                    return []
                item = document(selection.kind, event.object)
                if item.meta.resource_version == str(until):
                    return created
                if event.type == "ADDED":
                    created.append(item)
        return created if until is None else []
