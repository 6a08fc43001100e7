"""Keeps a census current by watching the samples' kinds, and each kind that the operator writes."""

import asyncio
import re
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import aclosing, suppress
from typing import Any

import msgspec

from caulk.kube.client import ALL_NAMESPACES, Client
from caulk.kube.codec import Json
from caulk.kube.errors import Error
from caulk.sandbox import census
from caulk.sandbox.census import Census, CensusEntry, ListableResource
from caulk.soak.report.model import Report
from caulk.soak.samples import POKE
from caulk.soak.signals.source import Blame, Reading, Replay, Signal, SignalSource

OBJECTS = Signal("objects", "orphans", "objects")
SIZES = Signal("object size", "swelling", "bytes", floor=8)

_BOOKKEEPING = ("metadata.resourceVersion", "metadata.generation", f"metadata.annotations.{POKE}")
_DEPTH = 5
_STATUS = re.compile(r"(the order of )?status\b")
_SERIAL = re.compile(r"\bs\d+-")

OnChange = Callable[[Json], Awaitable[None]]


class ObjectTracker(SignalSource):
    def __init__(self, client: Client, listener: OnChange, timeline: Report) -> None:
        """`listener` is called with every new version of every object."""
        self.live: dict[str, tuple[CensusEntry, Json]] = {}
        self.ours: set[str] = set()
        """The UIDs of the objects that the soak itself has made."""
        self.creations: dict[tuple[str, str], str] = {}
        """The latest request that made an object, by group and plural."""
        self._client, self._listener = client, listener
        self._timeline = timeline
        self._made_after: dict[str, str] = {}
        """By UID, the last fault of its phase before each object appeared, if there was one."""
        self._arrived: dict[str, float] = {}
        """By UID, when the watch brought each object's present version."""
        self._tasks: list[asyncio.Task[None]] = []
        self.resources: list[ListableResource] = []
        self._followed: set[ListableResource] = set()
        self._sought: set[tuple[str, str]] = set()
        self._gone: set[str] = set()
        self._latest: Counter[str] = Counter()
        self._changes: dict[ListableResource, Counter[str]] = {}
        self._marked: dict[str, Counter[str]] = {}

    async def discover(self) -> None:
        self.resources = await census.resources(self._client)

    def resource(self, group: str, name: str) -> ListableResource | None:
        """Finds a resource in a group, by its plural or its kind."""
        found = (r for r in self.resources if name in (r.plural, r.kind.kind))
        return next((each for each in found if each.kind.group == group), None)

    def follow(self, group: str, name: str) -> None:
        if resource := self.resource(group, name):
            if resource not in self._followed:
                self._followed.add(resource)
                self._tasks.append(asyncio.create_task(self._watch(resource)))
        elif (group, name) not in self._sought:
            # The operator may have installed this CRD after discovery was read.
            self._sought.add((group, name))
            self._tasks.append(asyncio.create_task(self._follow_anew(group, name)))

    def follow_all(self, kind: str) -> bool:
        """Watches a kind in every group that has it, and returns whether any does."""
        groups = [each.kind.group for each in self.resources if each.kind.kind == kind]
        for group in groups:
            self.follow(group, kind)
        return bool(groups)

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        for outcome in await asyncio.gather(*self._tasks, return_exceptions=True):
            if isinstance(outcome, Exception):
                raise outcome

    def entry(self, uid: str) -> CensusEntry | None:
        return self.live[uid][0] if uid in self.live else None

    @property
    def awaiting_collection(self) -> bool:
        """Whether the garbage collector has yet to take something whose owners are gone."""
        return any(
            entry.owners and not entry.deleted_at and self._gone.issuperset(entry.owners)
            for entry, _ in self.live.values()
        )

    def has_seen(self, obj: Json) -> bool:
        return self._latest[obj["kind"]] >= int(obj["metadata"]["resourceVersion"])

    def had(self, obj: Json, at: float) -> bool:
        """Whether this version of an object is known to have existed by then."""
        uid, version = obj["metadata"].get("uid"), obj["metadata"].get("resourceVersion")
        return bool((e := self.entry(uid)) and e.version == version and self._arrived[uid] < at)

    @property
    def theirs(self) -> Census:
        """The objects that the soak itself did not make."""
        return Census(entry for entry, _ in self.live.values() if entry.uid not in self.ours)

    def changed_fields(self, group: str, plural: str, subresource: str) -> list[str]:
        """The few fields that have changed most often since `mark`, of those that it can write."""
        resource = self.resource(group, plural)
        changed = self._changes.get(resource, Counter()).most_common() if resource else []
        common = [each for each in changed if subresource != "status" or _STATUS.match(each[0])][:3]
        return sorted(path for path, count in common if count * 2 >= common[0][1])

    def creating_request(self, entry: CensusEntry) -> str | None:
        """The latest request by which the operator made an object of this kind."""
        resource = self.resource(entry.kind.group, entry.kind.kind)
        return self.creations.get((entry.kind.group, resource.plural if resource else ""))

    def made_by(self, entry: CensusEntry) -> str:
        request = self.creating_request(entry)
        return f"made by {_SERIAL.sub('*-', request)}" if request else "of unknown origin"

    async def count(self) -> Reading:
        sizes: Counter[str] = Counter()
        for entry, _ in self.live.values():
            if entry.uid in self._marked:
                sizes[entry.kind.kind] += entry.size
        return {OBJECTS: self.theirs.counts(), SIZES: sizes}

    async def mark(self) -> None:
        self._changes.clear()
        self._marked = {uid: _sizes(obj) for uid, (_, obj) in self.live.items()}

    async def blame(self, signal: Signal, key: str, replay: Replay) -> Blame:
        if signal == SIZES:
            return Blame(f"{key} {self._growing_field(key)}")
        new = [entry for entry in self.theirs.of(key) if entry.uid not in self._marked]
        if not new:
            return Blame(key)
        owned = "They have owner references" if new[-1].owners else "They have no owner reference"
        evidence = [
            f"Left over: {', '.join(map(str, new[-3:]))}",
            f"{owned}.",
            self._faults_before(new),
        ]
        return Blame(f"{key} {self.made_by(new[-1])}", evidence)

    def _faults_before(self, entries: Sequence[CensusEntry]) -> str:
        faults = Counter(self._made_after.get(entry.uid) for entry in entries)
        if set(faults) == {None}:
            return "No fault came before them in their phase."
        each = (f"{n} after {fault or 'no fault'}" for fault, n in faults.most_common())
        return f"Of {len(entries)} new ones, the operator made {', and '.join(each)}."

    def _last_fault(self) -> str | None:
        faults, phases = self._timeline.faults, self._timeline.phases
        return (
            faults[-1].name if faults and phases and faults[-1].start >= phases[-1].start else None
        )

    def _growing_field(self, kind: str) -> str:
        """The innermost field that holds most of the growth."""
        growth: Counter[str] = Counter()
        for uid, (entry, obj) in self.live.items():
            if entry.kind.kind == kind and uid in self._marked:
                growth.update(_sizes(obj))
                growth.subtract(self._marked[uid])
        most = max(growth.values(), default=0)
        return max((path for path, n in growth.items() if n >= 0.7 * most), key=len, default="")

    async def _follow_anew(self, group: str, name: str) -> None:
        with suppress(Error):
            await self.discover()
            self.follow(group, name)

    async def _watch(self, resource: ListableResource) -> None:
        changes = self._client.watch(resource.kind, namespace=ALL_NAMESPACES)
        with suppress(Error):  # The kind's CRD has already been deleted.
            async with aclosing(changes):
                async for change in changes:
                    self._record(resource, change.object, gone=change.type == "DELETED")
                    if change.type != "DELETED":
                        await self._listener(change.object)

    def _record(self, resource: ListableResource, obj: Json, *, gone: bool) -> None:
        entry = CensusEntry.of(resource.kind, obj)
        self._latest[obj["kind"]] = max(self._latest[obj["kind"]], int(entry.version))
        if gone:
            self.live.pop(entry.uid, None)
            self._made_after.pop(entry.uid, None)
            self._arrived.pop(entry.uid, None)
            self._gone.add(entry.uid)
            return
        if known := self.live.get(entry.uid):
            changed = (p for p in _differences(known[1], obj, "") if p not in _BOOKKEEPING)
            self._changes.setdefault(resource, Counter()).update(set(changed))
        elif fault := self._last_fault():
            self._made_after[entry.uid] = fault
        self.live[entry.uid] = entry, obj
        self._arrived[entry.uid] = time.monotonic()


def _differences(old: Any, new: Any, path: str) -> Iterator[str]:
    if old == new:
        return
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        if sorted(map(repr, old)) == sorted(map(repr, new)):
            yield f"the order of {path}"
            return
        for pair in zip(old, new, strict=True):
            yield from _differences(*pair, f"{path}[]")
    elif isinstance(old, dict) and isinstance(new, dict):
        for key in {*old, *new}:
            yield from _differences(old.get(key), new.get(key), f"{path}.{key}".lstrip("."))
    else:
        yield _SERIAL.sub("", path)


def _sizes(obj: Json) -> Counter[str]:
    """The bytes in each field."""
    sizes: Counter[str] = Counter()
    fields = [(key, value, 1) for key, value in obj.items()]
    for path, value, depth in fields:
        sizes[path] = len(msgspec.json.encode(value))
        if isinstance(value, dict) and depth < _DEPTH:
            fields += [(f"{path}.{key}", inner, depth + 1) for key, inner in value.items()]
    return sizes
