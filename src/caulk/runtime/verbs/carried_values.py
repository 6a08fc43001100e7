"""The values of a child's `initial` fields, kept on its owner while the child is replaced.

Between the delete and the create no object holds them. Were they only in memory, a restart at that
moment would scale a workload back to its first size.
"""

import msgspec

from caulk.kube.codec import Json
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Key
from caulk.runtime.verbs.scope import ClusterScope


class _Record(msgspec.Struct):
    uid: str
    """The only owner on which it counts, since annotations are copied and restored."""
    children: dict[str, Json]


class CarriedValues:
    def __init__(self, scope: ClusterScope, kind: Kind, key: Key) -> None:
        self._owner = scope.owner
        self._annotation = scope.controller.initial_annotation
        self._child = f"{kind.kind}.{kind.group}".rstrip(".") + f"/{key}"
        if cluster := scope.owner_id.cluster:
            self._child += f"@{cluster}"

    async def load(self) -> Json:
        """The owner is read live, as the replica that saved them may have been another."""
        await self._owner.exists()
        return self._read(self._owner.latest()).get(self._child, {})

    async def save(self, values: Json) -> None:
        def decide(owner: Document) -> Json | None:
            before = self._read(owner)
            after = {k: v for k, v in {**before, self._child: values}.items() if v}
            if after == before:
                return None
            text = msgspec.json.encode(_Record(owner.meta.uid, after)).decode() if after else None
            return {"metadata": {"annotations": {self._annotation: text}}}

        await self._owner.amend(decide)

    async def clear(self) -> None:
        await self.save({})

    def _read(self, owner: Document) -> dict[str, Json]:
        try:
            record = msgspec.json.decode(owner.meta.annotations[self._annotation], type=_Record)
        except (KeyError, msgspec.DecodeError, RecursionError):
            return {}
        return record.children if record.uid == owner.meta.uid else {}
