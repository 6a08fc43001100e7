"""The objects of one life at one moment, in a form that can be compared with another life's."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from caulk.kube.codec import Json
from caulk.sandbox.census import CensusEntry
from caulk.soak.signals.objects import ObjectTracker

ANY = object()
"""Stands for the value of a field that must be there, but may hold anything."""

_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
_STATES = (".status", ".phase", ".state")
_HISTORY = ("ControllerRevision", "ReplicaSet")

Fields = Mapping[str, object]


class Group(NamedTuple):
    """Children are counted in these groups, since a fault may rightly change their names."""

    kind: str
    tied: bool
    """Whether they name a sample, or belong to something that does. Others may be shared."""


class ObjectName(NamedTuple):
    kind: str
    name: str
    """The name, with the sample's own in place of its copy's."""
    is_sample: bool


@dataclass
class LifeSnapshot:
    children: dict[Group, list[CensusEntry]] = field(default_factory=dict)
    stuck: dict[str, list[CensusEntry]] = field(default_factory=dict)
    """After the deletion, the objects that finalizers keep, by finalizers and kind."""
    fields: dict[ObjectName, Fields] = field(default_factory=dict)
    collecting: bool = False
    """Whether Kubernetes has yet to remove something."""


class LifeObjects:
    """Tells which objects belong to the life that begins when this is made."""

    def __init__(self, objects: ObjectTracker) -> None:
        self._objects, self._before = objects, set(objects.live)
        self._began = f"{datetime.datetime.now(datetime.UTC):%Y-%m-%dT%H:%M:%SZ}"
        self._names: dict[str, str] = {}
        self._made: set[str] = set()
        self._tied: set[str] = set()
        self._fields: dict[str, tuple[str, Fields]] = {}

    def add(self, made: Json, original_name: str | None = None) -> None:
        """Adds an object that the soak has made. A copy of a sample comes with that one's name."""
        self._made.add(made["metadata"]["uid"])
        if original_name:
            self._tied.add(made["metadata"]["uid"])
            self._names[made["metadata"]["name"]] = original_name

    @property
    def entries(self) -> list[CensusEntry]:
        """What the soak and the operator have made in this life, and is still there."""
        return [
            entry
            for entry, obj in self._objects.live.values()
            if entry.uid in self._made or self._is_child(entry, obj)
        ]

    def is_tied(self, entry: CensusEntry) -> bool:
        return entry.uid in self._tied or not self._tied.isdisjoint(entry.owners)

    def while_alive(self) -> LifeSnapshot:
        snapshot = LifeSnapshot()
        for entry in self._read():
            obj, is_sample = self._objects.live[entry.uid][1], entry.uid in self._made
            if entry.deleted_at or _is_history(obj):
                continue
            name = ObjectName(entry.kind.kind, self._neutral(entry.name), is_sample)
            snapshot.fields[name] = self._fields[entry.uid][1]
            if not is_sample:
                self._count(entry, snapshot)
        return snapshot

    def after_deletion(self, namespace: str = "") -> LifeSnapshot:
        """What is left. Kubernetes will take what only waits for its owner, or this namespace."""
        snapshot = LifeSnapshot()
        for entry in self._read():
            if entry.deleted_at and entry.finalizers:
                holder = f"{', '.join(sorted(entry.finalizers))} on {entry.kind.kind}"
                snapshot.stuck.setdefault(holder, []).append(entry)
            elif (
                entry.deleted_at
                or entry.uid in self._made
                or (namespace and entry.namespace == namespace)
                or (entry.owners and self._before.isdisjoint(entry.owners))
            ):
                snapshot.collecting = True
            else:
                self._count(entry, snapshot)
        return snapshot

    def _count(self, entry: CensusEntry, snapshot: LifeSnapshot) -> None:
        snapshot.children.setdefault(Group(entry.kind.kind, self.is_tied(entry)), []).append(entry)

    def _is_child(self, entry: CensusEntry, obj: Json) -> bool:
        return (
            entry.uid not in self._before
            and entry.uid not in self._objects.ours
            # A kind that is watched only from now on brings its old objects along.
            and obj["metadata"]["creationTimestamp"] >= self._began
            and self._objects.creating_request(entry) is not None
        )

    def _read(self) -> Sequence[CensusEntry]:
        """Reads the objects that have changed since the last call, and returns all."""
        entries = self.entries
        for entry in entries:
            if self._fields.get(entry.uid, ("",))[0] != entry.version:
                obj = self._objects.live[entry.uid][1]
                text = msgspec.json.encode(obj).decode()
                if self.is_tied(entry) or any(each in text for each in (*self._names, *self._tied)):
                    self._tied.add(entry.uid)
                self._fields[entry.uid] = entry.version, dict(self._comparable(obj))
        return entries

    def _comparable(self, obj: Json) -> Iterator[tuple[str, object]]:
        for finalizer in obj["metadata"].get("finalizers", ()):
            yield f"metadata.finalizers[{finalizer}]", ANY
        for path, value in _leaves({k: v for k, v in obj.items() if k != "metadata"}, ""):
            # A status rightly tells of the fault, so only the state that it reaches must be equal.
            varies = path.startswith("status.") and not path.endswith(_STATES)
            if varies or path == "spec.nodeName" or _TIME.search(str(value)):
                yield self._neutral(path), ANY
            else:
                yield self._neutral(path), self._neutral(value) if type(value) is str else value

    def _neutral(self, text: str) -> str:
        for name, original in self._names.items():
            text = text.replace(name, original)
        return text


def _is_history(obj: Json) -> bool:
    """Whether an object records a revision. A retry may add one, and their number is bounded."""
    return obj["kind"] in _HISTORY or obj["metadata"].get("labels", {}).get("owner") == "helm"


def _leaves(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for index, inner in enumerate(value):
            name = inner.get("name") or inner.get("type") if isinstance(inner, dict) else None
            yield from _leaves(inner, f"{path}[{name or index}]")
    else:
        yield path, value
