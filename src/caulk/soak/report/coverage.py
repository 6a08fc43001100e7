"""What one run exercised and another did not."""

import re
from collections.abc import Iterator

from caulk.soak.report.model import Report, SoakFinding
from caulk.soak.report.progress import ReachedCondition, RunProgress, SampleProgress

_REACHED = re.compile(r"Each (\w+) gets as far as (.+)\.")
_EDITED = re.compile(r"Edits to each (\w+) change (.+)\.")
_CONDITION = re.compile(r"(?:^|\), )([^\s=]+)=(\S+) \(")
_NOISY = re.compile(r"(^|; )[^;]+ was too noisy to judge in the phase \w+")
_NOT_INJECTED = "this fault was not injected: "


def gaps(first: Report, second: Report, finding: SoakFinding) -> list[str]:
    """What the first run did on its way to a finding, and the second did not."""
    if first.mode == "diagnose":
        return []  # It chooses no work: it only watches.
    missing = _progress(second).lacks(_progress(first))
    # Two runs quote different errors for the same doubt, after a colon.
    if (doubts := _doubts(second)) and doubts.partition(":")[0] != _doubts(first).partition(":")[0]:
        missing.append(doubts)
    faults = {fault.name for fault in first.faults}
    if finding.signal in faults:
        # It came from named faults, each of which can be replayed with no other work.
        tried = {check.signal for check in second.checks if check.outcome != "inconclusive"}
        signals = dict.fromkeys(sign.signal for sign in finding.signs if sign.signal in faults)
        return missing + [_NOT_INJECTED + name for name in signals if name not in tried]
    worked = _phases_with_work(second)
    idle = [name for name in _phases_with_work(first) if name not in worked]
    missing += [f"the phase {name} {_why_idle(second, name)}" for name in idle]
    phases = {sign.phase for sign in finding.signs}.difference(idle)
    injected = _faults(second, phases)
    missing += [_NOT_INJECTED + name for name in _faults(first, phases) if name not in injected]
    if "rest" in phases and first.rest and second.rest and second.rest < first.rest:
        missing.append(f"the rest lasted {second.rest:g} s, not {first.rest:g}")
    # The presets' own periods differ, by less than this.
    if first.grace and second.grace and second.grace > 2 * first.grace:
        missing.append(f"a surplus had {second.grace:g} s to go, not {first.grace:g}")
    return missing


def _doubts(run: Report) -> str:
    """What would keep a run from being clean, but for noise, which concerns only its own signal."""
    told = run.reason if run.verdict == "inconclusive" else run.reason.partition("; ")[2]
    return _NOISY.sub("", told)


def _phases_with_work(run: Report) -> list[str]:
    unmeasured = {each.what for each in run.unmeasured}
    checked = {check.phase for check in run.checks}
    return [each.name for each in run.phases if each.name in checked - unmeasured]


def _why_idle(run: Report, phase: str) -> str:
    reasons = [each.why for each in run.unmeasured if each.what == phase]
    return f"was unmeasured: {reasons[0]}" if reasons else "measured nothing"


def _faults(run: Report, phases: set[str]) -> dict[str, None]:
    """The faults of those phases. Other phases may sample theirs, and so differ in every run."""
    periods = [each for each in run.phases if each.name in phases]
    return dict.fromkeys(
        fault.name for fault in run.faults if any(p.start <= fault.start < p.end for p in periods)
    )


def _progress(run: Report) -> RunProgress:
    return run.progress or RunProgress(samples=list(_noted_samples(run)))


def _noted_samples(run: Report) -> Iterator[SampleProgress]:
    """How far the samples got in a report of caulk 0.1.0, which says so only in its notes."""
    samples: dict[str, SampleProgress] = {}
    for note in run.notes:
        if noted := _REACHED.fullmatch(note) or _EDITED.fullmatch(note):
            kind, listed = noted.groups()
            sample = samples.setdefault(kind, SampleProgress(kind=kind, name="", state="unknown"))
            if noted.re is _REACHED:
                sample.conditions = [ReachedCondition(*c) for c in _CONDITION.findall(listed)]
            else:
                sample.edits = listed.split(", ")
    yield from samples.values()
