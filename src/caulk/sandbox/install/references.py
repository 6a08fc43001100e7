"""The Secrets and ConfigMaps that a pod refers to, kept up to date."""

import base64
from collections.abc import Callable
from contextlib import aclosing

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind
from caulk.sandbox.install.tasks import Tasks

SECRET = Kind("v1", "Secret")
CONFIG_MAP = Kind("v1", "ConfigMap")
POD = Kind("v1", "Pod")


class MissingSource(UsageError):
    """A container needs a Secret, a ConfigMap or a key that does not exist."""


class References:
    """Watches each object that is asked for, and calls `changed` whenever one changes."""

    def __init__(self, client: Client, tasks: Tasks, changed: Callable[[], object]) -> None:
        self._client, self._tasks, self._changed = client, tasks, changed
        self._objects: dict[tuple[Kind, str, str], Json | None] = {}

    async def get(self, kind: Kind, namespace: str, name: str) -> Json | None:
        if (key := (kind, namespace, name)) not in self._objects:
            self._objects[key] = await self._client.get(kind, name, namespace=namespace)
            self._tasks.start(self._follow(*key))
        return self._objects[key]

    async def data(self, kind: Kind, namespace: str, source: Json, user: str) -> dict[str, bytes]:
        """The content of the object that `source` names for `user`, such as a volume."""
        name = source.get("name") or source.get("secretName") or ""
        obj = await self.get(kind, namespace, name) if name else None
        if obj is None and not source.get("optional"):
            raise MissingSource(
                f"{user} needs the {kind.kind} {namespace}/{name}, which the installation does not "
                "have. Its Jobs do not run here: give the object to --apply"
            )
        return content_of(obj) if obj else {}

    async def _follow(self, kind: Kind, namespace: str, name: str) -> None:
        watch = self._client.watch(kind, namespace=namespace, fields={"metadata.name": name})
        async with aclosing(watch) as changes:
            async for change in changes:
                gone = change.type == "DELETED"
                self._objects[kind, namespace, name] = None if gone else change.object
                self._changed()


def content_of(obj: Json) -> dict[str, bytes]:
    secret = obj["kind"] == SECRET.kind
    encoded = obj.get("data" if secret else "binaryData") or {}
    plain = {} if secret else obj.get("data") or {}
    decoded = {key: base64.b64decode(value or "") for key, value in encoded.items()}
    return decoded | {key: value.encode() for key, value in plain.items()}


def missing_key(kind: Kind, source: Json, key: str, user: str) -> MissingSource:
    name = source.get("name") or source.get("secretName")
    return MissingSource(f"{user} needs the key {key}, which the {kind.kind} {name} does not have")
