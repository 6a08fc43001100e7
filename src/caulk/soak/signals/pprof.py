"""Reads Go's profiles: gzipped protobuf, and the two text forms of the goroutine profile."""

import functools
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from caulk.formats.errors import FormatError
from caulk.formats.protobuf import ProtobufMessage
from caulk.soak.signals.frames import Frame
from caulk.soak.signals.stacks import Stack

MAX_SIZE = 64 * 1024 * 1024
"""The limit on an unpacked profile. A large operator's heap profile is a few MiB."""

_MAX_FRAMES = 5_000_000
_HEADER = re.compile(r"goroutine \d+ (?:gp=\S+ m=\S+ (?:mp=\S+ )?)?\[.*(?:\]|\] \{.*\}):")
"""Labels stand within the brackets in Go 1.26, and in braces after them from 1.27."""
_BEGINNING = re.compile(r"^(?=goroutine \d)", re.MULTILINE)
_CALL = re.compile(r"^(\S.*)\n\t(.+):(\d{1,9})\b", re.MULTILINE)
_UNSTARTED = re.compile(r"(main\.main|runtime\.(main|runfinq|runFinalizers|runCleanups))\(")
_COUNTED = re.compile(r"^(\d{1,18}) @.*\n((?:#.*\n)*)", re.MULTILINE)
_COUNTED_CALL = re.compile(r"^#\t\w+\t+(\S+)\+\w+\t+(.+):(\d{1,9})$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Profile:
    measure: str
    """What the profile measures: ``inuse_space`` or ``goroutine``."""
    stacks: dict[Stack, float]
    taken: int | None = None
    """When the profile was taken, in nanoseconds since 1970. The text forms do not say."""
    allocated: int | None = None
    """The bytes ever allocated, from a heap profile. Within one process this never falls."""
    period: int = 0
    """A heap profile has one sample for about this many bytes allocated."""

    @property
    def total(self) -> float:
        return sum(self.stacks.values())


class _Malformed(Exception):
    pass


def read_profile(data: bytes, *, source: str) -> Profile:
    with _reading(source):
        data = _unpacked(data)
        if data.startswith(b"goroutine "):
            return _goroutine_text(data.decode(errors="replace").replace("\r\n", "\n"))
        if data.startswith(b"heap profile:"):
            raise _Malformed("it is the text form; save /debug/pprof/heap without ?debug=")
        return _protobuf(memoryview(data))


def creators(dump: str, *, source: str) -> list[tuple[Stack, Frame | None]]:
    """Each goroutine in the answer to ``goroutine?debug=2``, with the call that started it."""
    with _reading(source):
        return list(_creators(dump))


@contextmanager
def _reading(source: str) -> Iterator[None]:
    try:
        yield
    except (_Malformed, FormatError) as problem:
        raise FormatError(f"{source}: cannot read this as a Go profile: {problem}") from None


def _creators(dump: str) -> Iterator[tuple[Stack, Frame | None]]:
    for goroutine in filter(None, _BEGINNING.split(dump)):
        header, _, calls = goroutine.partition("\n")
        if not _HEADER.fullmatch(header):
            raise _Malformed(f"a goroutine begins in an unknown way: {header[:100]!r}")
        # A blank line ends a goroutine, so more text is one whose beginning was not recognised.
        calls, _, more = calls.partition("\n\n")
        if stray := more.strip().partition("\n")[0]:
            raise _Malformed(f"a goroutine begins in an unknown way: {stray[:100]!r}")
        frames, creator = [], None
        for call, file, line in _CALL.findall(calls):
            if call.startswith("created by "):
                creator = Frame(call.removeprefix("created by ").split(" in ")[0], file, int(line))
                break
            frames.append(Frame(call.rpartition("(")[0] or call, file, int(line)))
        # Go cannot show the stack of a goroutine that is running on another thread.
        if not (frames or creator or "stack unavailable" in calls):
            raise _Malformed(f"it is truncated, or the calls of {header[:100]!r} cannot be read")
        yield tuple(frames), creator


def _unpacked(data: bytes) -> bytes:
    if data.startswith(b"\x1f\x8b") and len(data) <= MAX_SIZE:
        unpacker = zlib.decompressobj(wbits=31)
        try:
            data = unpacker.decompress(data, MAX_SIZE + 1)
        except zlib.error:
            raise _Malformed("it is damaged") from None
        if len(data) <= MAX_SIZE and not unpacker.eof:
            raise _Malformed("it is truncated")
    if len(data) > MAX_SIZE:
        raise _Malformed("it is larger than 64 MiB")
    if not data:
        raise _Malformed("it is empty")
    return data


def _goroutine_text(text: str) -> Profile:
    stacks: dict[Stack, float] = {}
    if declared := re.match(r"goroutine profile: total (\d{1,18})\n", text):
        for count, calls in _COUNTED.findall(text):
            stack = tuple(Frame(f, file, int(n)) for f, file, n in _COUNTED_CALL.findall(calls))
            stacks[stack] = stacks.get(stack, 0) + int(count)
        if sum(stacks.values()) != int(declared[1]):
            raise _Malformed("it is truncated")
        if not any(stacks):
            raise _Malformed("none of its calls can be read")
    else:
        for stack, _ in _creators(text):
            stacks[stack] = stacks.get(stack, 0) + 1
        if not _ends_whole(text):
            raise _Malformed("it is truncated")
    if not text.endswith("\n"):
        raise _Malformed("it is truncated")
    return Profile("goroutine", stacks)


def _ends_whole(dump: str) -> bool:
    """Whether a ``debug=2`` dump looks complete. A cut between two goroutines may go unnoticed.

    Go ends a goroutine with the call that started it, except for the main one, the runtime's own,
    and calls from C, which are locked to their thread.
    """
    headers = [each.partition("\n")[0] for each in _BEGINNING.split(dump) if each]
    if not any(each.startswith("goroutine 1 ") for each in headers):
        return False
    last = _CALL.match("\n".join(dump.rstrip().rsplit("\n", 2)[-2:]))
    return last is not None and bool(
        last[1].startswith("created by ")
        or _UNSTARTED.match(last[1])
        or "locked to thread" in headers[-1]
    )


def _protobuf(data: memoryview) -> Profile:
    """Decodes a profile. The field numbers are those of pprof's ``profile.proto``."""
    profile = ProtobufMessage(data)
    strings = [bytes(each).decode(errors="replace") for each in profile.parts(6)]
    try:
        measures = [strings[each.number(1)] for each in profile.messages(1)]
        functions = {
            each.number(1): (strings[each.number(2)], strings[each.number(4)])
            for each in profile.messages(5)
        }
        locations = {each.number(1): each for each in profile.messages(4)}

        @functools.cache  # Most locations are only in stacks that hold nothing any more.
        def frames_at(location: int) -> list[Frame]:
            """A location has several frames where calls were inlined, the caller last."""
            lines = locations[location].messages(4)
            return [Frame(*functions[line.number(1)], line.number(2)) for line in lines]

        measure = _wanted(measures)
        column, frames = measures.index(measure), 0
        stacks: dict[Stack, float] = {}
        allocated = 0
        ever = measures.index("alloc_space") if "alloc_space" in measures else None
        for sample in profile.messages(2):
            values = sample.numbers(2)
            allocated += 0 if ever is None else values[ever]
            if value := values[column]:
                calls = [frames_at(each) for each in sample.numbers(1)]
                if (frames := frames + sum(map(len, calls))) > _MAX_FRAMES:
                    raise _Malformed(f"its stacks have more than {_MAX_FRAMES:,} frames")
                stack = tuple(frame for call in calls for frame in call)
                stacks[stack] = stacks.get(stack, 0) + (value - (value >> 63 << 64))  # int64
    except LookupError:
        raise _Malformed("it refers to parts that it lacks, so it may be truncated") from None
    heap = measure == "inuse_space" and ever is not None
    taken, period = profile.number(9) or None, profile.number(12)
    return Profile(measure, stacks, taken, allocated if heap else None, period)


def _wanted(measures: list[str]) -> str:
    for measure in ("inuse_space", "goroutine", "goroutineleak"):
        if measure in measures:
            return measure
    held = ", ".join(repr(each[:40]) for each in measures[:4]) or "nothing"
    raise _Malformed(f"it measures {held}; save /debug/pprof/heap or /debug/pprof/goroutine")
