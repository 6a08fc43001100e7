"""Detecting passes that keep writing the same object, and slowing them down.

There are two sorts of write loop. In a *fight*, a pass repeats the very same write, so somebody
must have undone it. In the other, a pass writes something new each time, such as a timestamp,
though only a timer or its own last write woke it. Either counts as a loop after `STREAK` times in a
row.

Writes to a spec are also counted on their own. Each round of a fight over a spec gives the object a
new generation, which the pass reports in its status, so the pass's writes as a whole never repeat.

A pass also repeats a write when somebody has edited another part of the object, because only the
server can tell that nothing was undone. Such a write changes nothing, and does not count.
"""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec

from caulk.formats.merge_patch import difference
from caulk.kube.api import Api
from caulk.kube.backoff import Backoff
from caulk.kube.codec import Json
from caulk.kube.errors import Error
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Key

STREAK = 10
WITHIN = 600.0
"""Writes that are more than this many seconds apart do not count as a streak."""
FIRST_PAUSE = 1.0
LONGEST_PAUSE = 60.0

_FORGOTTEN_AFTER = 8
_MOST_CAUSES = 64
_TIMES = re.compile(rb'"(lastTransitionTime|resourceVersion|uid)":"[^"]*",?')
_BOOKKEEPING = (("metadata", "resourceVersion"), ("metadata", "generation"))
_REVISION = "deployment.kubernetes.io/revision"
"""The Deployment controller sets this annotation in answer to our write, so it is no edit."""

Target = tuple[Kind, Key, str]
"""An object and its cluster, which is empty for the operator's own."""
Path = tuple[str, ...]


class _SpecStreak(NamedTuple):
    """Equal writes to an object's spec, whatever was written to the rest of it in between."""

    write: int
    when: float
    length: int


@dataclass(slots=True)
class _Streak:
    write: int
    when: float
    round: int
    version: str
    signature: int
    """The `_signature` of the object after the last write, whose resource version is `version`."""
    length: int = 1
    spec: "_SpecStreak | None" = None

    @property
    def is_about_to_loop(self) -> bool:
        return STREAK - 1 in (self.length, self.spec and self.spec.length)


@dataclass(slots=True)
class Write:
    """All that one pass sent to one object, with the object before and after."""

    hash: int
    sent: list[Json]
    before: Document | None
    after: Document
    managers: list[Json]
    to_spec: "Write | None" = None
    """The last of those requests that changed the spec, if any did."""

    def changed(self) -> list[Path]:
        """Returns the fields that the write set or removed, without those that the server added."""
        if self.before is None or _version(self.before) == _version(self.after):
            return []
        old, new = (msgspec.json.decode(each.body) for each in (self.before, self.after))
        return [
            path
            for path, value in _leaves(difference(old, new), old, ())
            if path
            and path not in _BOOKKEEPING
            and (value is None or any(_mentions(each, path) for each in self.sent))
        ]

    def is_needless(self, last: _Streak) -> bool:
        """Whether the write followed somebody else's change, and found nothing to put back."""
        if self.before is None or _version(self.before) == last.version:
            return False
        repeated = self.hash == last.write
        return not self.changed() if repeated else _version(self.before) == _version(self.after)

    def follows_an_edit(self, last: _Streak | None) -> bool:
        return bool(last and self.before and _signature(self.before) != last.signature)


class WriteHistory:
    """The recent writes of one object's passes, and the changes that caused those passes."""

    __slots__ = (
        "_causes",
        "_generation",
        "_round",
        "_streaks",
        "_undone",
        "_until",
        "_woken_by",
        "_writes",
    )

    def __init__(self) -> None:
        self._streaks: dict[Target, _Streak] = {}
        self._writes: dict[Target, Write] | None = None
        self._causes: tuple[Target, ...] = ()
        self._woken_by: tuple[Target, ...] = ()
        self._round = self._generation = 0
        self._until = 0.0
        self._undone: int | None = None
        """In a fight over the object's own spec, a hash of the spec that the other writer wants."""

    def woken(self, cause: Target) -> None:
        if len(self._causes) < _MOST_CAUSES and cause not in self._causes:
            self._causes += (cause,)

    def forget(self, cluster: str) -> None:
        self._streaks = {t: streak for t, streak in self._streaks.items() if t[2] != cluster}

    def pause(self, document: Document) -> float:
        """Returns the seconds that the next pass must wait.

        A deletion never waits, and neither does a new spec, unless it only undoes the last write.
        """
        meta = document.meta
        if meta.generation != self._generation or meta.deleting:
            self._generation = meta.generation
            if meta.deleting or self._undone is None or self._undone != _spec_hash(document):
                self._until, self._undone = 0.0, None
        return self._until - time.monotonic()

    def begin(self) -> None:
        self._woken_by, self._causes, self._writes = self._causes, (), {}

    async def managers(self, api: Api, target: Target) -> list[Json]:
        """Fetches the target's ``managedFields`` if the next write will be reported as a loop.

        They must be read first, because that write takes the fields from the other manager.
        """
        if (streak := self._streaks.get(target)) and streak.is_about_to_loop:
            return await read_managers(api, *target[:2])
        return []

    def wrote(
        self, target: Target, sent: Json, before: Document | None, after: Document, by: list[Json]
    ) -> None:
        """Records a write. All of a pass's writes to one object count as one."""
        if self._writes is None:
            return
        write = self._writes.setdefault(target, Write(0, [], before, after, by))
        write.hash, write.after = _hash(sent), after
        write.sent.append(sent)
        if "spec" in sent and before and before.meta.generation != after.meta.generation:
            write.to_spec = Write(write.hash, [sent], before, after, by)

    def end(self, own: Target, *, explained: bool) -> Iterator[tuple[Target, Write, bool]]:
        """Yields each write that makes a loop, and whether that is a fight.

        A pass is `explained` if it failed, or had inputs that caulk cannot see.
        """
        writes, self._writes = self._writes or {}, None
        woken_by, self._woken_by = self._woken_by, ()
        for cause in woken_by if explained else ():
            self.woken(cause)  # The retry has the same causes as the pass that failed.
        if not writes:
            return
        now, self._round = time.monotonic(), self._round + 1
        if own in writes:
            # The pass wrote this generation itself, so it is no new spec that should end a pause.
            self._generation = writes[own].after.meta.generation
        for target, write in list(writes.items()):
            if (last := self._streaks.get(target)) and write.is_needless(last):
                last.round, last.version = self._round, _version(write.after)
                last.signature = _signature(write.after)
                del writes[target]
        self_caused = not explained and all(
            each != own
            and each in writes
            and not writes[each].follows_an_edit(self._streaks.get(each))
            for each in woken_by
        )
        for target, write in writes.items():
            last = self._streaks.get(target)
            self._streaks[target] = streak = _Streak(
                write.hash, now, self._round, _version(write.after), _signature(write.after)
            )
            streak.spec = _continued(last.spec if last else None, write.to_spec, now)
            if last is None or now - last.when > WITHIN:
                continue
            fight = last.write == write.hash
            if fight or (self_caused and last.round == self._round - 1):
                streak.length = last.length + 1
            length, reported = streak.length, write
            if write.to_spec and streak.spec and streak.spec.length >= length:
                if streak.spec.length > length:
                    length, reported, fight = streak.spec.length, write.to_spec, True
                if target == own and length >= STREAK and write.to_spec.before:
                    self._undone = _spec_hash(write.to_spec.before)
            if length >= STREAK:
                pause = Backoff(FIRST_PAUSE, LONGEST_PAUSE).delay(length - STREAK + 1)
                self._until = max(self._until, now + pause)
            if length == STREAK:
                yield target, reported, fight
        oldest = self._round - _FORGOTTEN_AFTER
        self._streaks = {t: streak for t, streak in self._streaks.items() if streak.round > oldest}


async def read_managers(api: Api, kind: Kind, key: Key) -> list[Json]:
    """Reads ``managedFields``. That must come before a write that takes the fields back."""
    try:
        whole = msgspec.json.decode(await api.get_whole(kind, key) or b"{}")
    except (Error, RecursionError):
        return []  # The write matters more than the name in a report about it.
    return list(whole.get("metadata", {}).get("managedFields", ()))


def _continued(streak: _SpecStreak | None, write: Write | None, now: float) -> _SpecStreak | None:
    if write is None:
        return streak
    if streak and streak.write == write.hash and now - streak.when <= WITHIN:
        return _SpecStreak(write.hash, now, streak.length + 1)
    return _SpecStreak(write.hash, now, 1)


def _spec_hash(document: Document) -> int:
    return hash(msgspec.json.encode(msgspec.json.decode(document.body).get("spec"), order="sorted"))


def _hash(sent: Json) -> int:
    return hash(_TIMES.sub(b"", msgspec.json.encode(sent, order="sorted")))


def _version(document: Document) -> str:
    return document.meta.resource_version


def _signature(document: Document) -> int:
    """Returns a hash that changes when the object is edited.

    A new status does not change it, provided that the kind has generations.
    """
    meta = document.meta
    annotations = [each for each in meta.annotations.items() if each[0] != _REVISION]
    labels = frozenset(meta.labels.items())
    return hash((meta.generation or meta.resource_version, labels, frozenset(annotations)))


def _mentions(sent: Any, path: Path) -> bool:
    """Whether `sent` sets the path. Any path into a list counts, since indexes may differ."""
    for part in path:
        if not isinstance(sent, dict):
            break
        if part not in sent:
            return False
        sent = sent[part]
    return True


def _leaves(new: Any, old: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if isinstance(new, dict) and new:
        for key, value in new.items():
            yield from _leaves(value, old.get(key) if isinstance(old, dict) else None, (*path, key))
    elif isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        for index, (item, was) in enumerate(zip(new, old, strict=True)):
            if item != was:
                both = isinstance(item, dict) and isinstance(was, dict)
                yield from _leaves(
                    difference(was, item) if both else item, was, (*path, str(index))
                )
    else:
        yield path, new
