"""What has grown from one saved Go profile to a later one."""

import math
from pathlib import Path

from caulk.formats.errors import FormatError
from caulk.kube.errors import UsageError
from caulk.soak.journal import Journal
from caulk.soak.report.model import Check, Report, SoakFinding, quantity
from caulk.soak.signals import go, metrics, stacks
from caulk.soak.signals.frames import Frame, Ownership
from caulk.soak.signals.pprof import MAX_SIZE, Profile, read_profile
from caulk.soak.signals.source import KIB, Blame

_PHASE = "profiles"
_FEWEST_GOROUTINES = 10
_MOST_FINDINGS = 6
_SAMPLE = 512 * KIB
"""By default Go samples one stack for about this many bytes allocated."""
_NOISE = 3
"""Growth counts when it exceeds this many standard deviations of that sampling."""


def compare_profiles(earlier: Path, later: Path) -> Report:
    before, after = _read(earlier), _read(later)
    if before.measure != after.measure:
        raise UsageError(
            f"{earlier} measures {before.measure} and {later} measures {after.measure}: "
            "give two heap profiles, or two goroutine profiles"
        )
    if disorder := _disorder(before, after, same_file=earlier.samefile(later)):
        raise UsageError(
            f"{earlier} and {later} {disorder}: give two of one process, the earlier first"
        )
    journal = Journal(f"{earlier} {later}", "diagnose")
    heap = before.measure == "inuse_space"
    signal = go.HEAP if heap else metrics.GOROUTINES
    journal.checked(Check(phase=_PHASE, signal=signal.name, outcome="clean"))
    totals = (quantity(each.total, signal.unit) for each in (before, after))
    journal.note("In all, from {} to {}.".format(*totals))
    journal.note("Two profiles cannot tell a leak from more work, or from a cache that is filling.")
    journal.unmeasured("all other signals", "they are not in these profiles")
    if heap:
        go.take_out(after.stacks, journal)
    grown = _heap if heap else _goroutines
    blames = grown(before, after)
    if not blames and not (before.taken and after.taken):
        unknown = "the profiles do not say when they were taken"
        if before == after:
            journal.doubt(f"{unknown}, and one may be a copy of the other")
        elif grown(after, before):
            journal.doubt(f"{unknown}, and there is growth if they are in the wrong order")
    for blame in blames:
        journal.found(
            SoakFinding(
                kind=signal.kind,
                severity="suspected",
                phase=_PHASE,
                signal=signal.name,
                culprit=blame.culprit,
                evidence=blame.evidence,
                owner=blame.owner,
                library=blame.library,
            )
        )
    return journal.report()


def _disorder(before: Profile, after: Profile, *, same_file: bool) -> str | None:
    if same_file or (before.taken and before.taken == after.taken):
        return "are the same profile"
    if not (before.taken and after.taken):
        return None
    if before.taken > after.taken:
        return f"are in the wrong order, by {(before.taken - after.taken) / 1e9:,.1f} s"
    if before.allocated and after.allocated is not None and after.allocated < before.allocated:
        return "are of two processes, for the later has allocated less since it started"
    return None


def _heap(before: Profile, after: Profile) -> list[Blame]:
    """Blames growth frame by frame, so that a small leak is not lost in a large heap's noise."""
    frames: dict[Frame, dict[stacks.Stack, float]] = {}
    ownership = Ownership.of_go(after.stacks)
    for stack, amount in go.heap_growth(before.stacks, after.stacks).items():
        frames.setdefault(stacks.suspect_in(stack, ownership), {})[stack] = amount
    blames = []
    for growth in sorted(frames.values(), key=lambda each: -sum(each.values())):
        held = sum(profile.stacks.get(stack, 0) for stack in growth for profile in (before, after))
        if sum(growth.values()) > _NOISE * math.sqrt(max(0, held) * _SAMPLE):
            blames.append(stacks.blame(growth, "bytes", ownership))
    return list(filter(None, blames))[:_MOST_FINDINGS]


def _goroutines(before: Profile, after: Profile) -> list[Blame]:
    old, new = stacks.by_entry(before.stacks), stacks.by_entry(after.stacks)
    growth = {entry: count - old.get(entry, 0) for entry, count in new.items()}
    entries = sorted(growth, key=growth.__getitem__, reverse=True)[:_MOST_FINDINGS]
    return [
        go.blame_goroutines(before.stacks, after.stacks, entry)
        for entry in entries
        if growth[entry] >= _FEWEST_GOROUTINES
    ]


def _read(path: Path) -> Profile:
    try:
        with path.open("rb") as file:
            return read_profile(file.read(MAX_SIZE + 1), source=str(path))
    except OSError as error:
        raise FormatError(f"{path}: {error.strerror}") from None
