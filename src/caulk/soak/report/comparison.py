"""Two runs side by side: before a fix, and after it."""

import re
from collections.abc import Iterator

from caulk.kube.secrecy import HIDDEN
from caulk.soak.report import coverage
from caulk.soak.report.model import Check, Repeat, Report, SoakFinding, printable

_VARYING = re.compile(r":\d+|( made by | of unknown origin|, changing ).*")
"""A line, a port, the latest creating request, and the fields that a write changed most."""
_FRAME = re.compile(r"(?:(?P<function>.+) \()?(?:[^/]*/)?(?P<file>[^/]+\.(?:py|go|s)):\d+\)?")
_WITH_STACKS = ("goroutines", "tasks", "threads", "heap")


def render(before: Report, after: Report) -> str:
    parts, matched = [], []
    for old in before.findings:
        if same := [each for each in after.findings if _same_finding(old, each)]:
            matched += same
            fate, gaps = "STILL THERE", []
        elif reasons := [*dict.fromkeys(filter(None, _unseen(after, old)))]:
            fate, gaps = "NOT MEASURED AGAIN", reasons
        else:
            gaps = coverage.gaps(before, after, old)
            fate = "NOT EXERCISED AGAIN" if gaps else "FIXED"
        now = _found(same[0]) if same else _not_found(after, old)
        parts.append(_part(fate, same[0] if same else old, _found(old), now, "second", gaps))
    for new in after.findings:
        if new not in matched:
            reasons = _unseen(before, new)
            gaps = reasons[:1] if all(reasons) else coverage.gaps(after, before, new)
            fate = "NEW, BUT NOT MEASURED BEFORE" if gaps else "NEW"
            parts.append(_part(fate, new, _not_found(before, new), _found(new), "first", gaps))
    parts = parts or ["Neither run has a finding."]
    if before.mode != "diagnose" and not before.progress and before.findings:
        parts.append("The first report does not say which objects were made, or which pods ran.")
    verdicts = f"Verdict: {before.verdict} before, {after.verdict} after"
    return printable("\n\n".join([*parts, verdicts]))


def _part(fate: str, finding: SoakFinding, old: str, new: str, run: str, gaps: list[str]) -> str:
    lines = [f"{fate}: {finding.kind}: {finding.culprit}", f"  before  {old}", f"  after   {new}"]
    if gaps:
        lines += [f"  In the {run} run:", *(f"    {each}" for each in gaps)]
    return "\n".join(lines)


def _same_finding(old: SoakFinding, new: SoakFinding) -> bool:
    """Whether any sign of one is a sign of the other, since runs may group them differently."""
    if old.key and (old.kind, old.signal, old.key) == (new.kind, new.signal, new.key):
        return True  # The same count grows, wherever the blame falls now.
    return any(
        earlier.kind == later.kind and _same_culprit(earlier.kind, earlier.culprit, culprit)
        for earlier in old.signs
        for later in new.signs
        for culprit in (later.culprit, *([] if old.owner else _called(later)))
    )


def _called(sign: Repeat) -> Iterator[str]:
    """The frames that a culprit calls. caulk 0.1.0 took those of most Go libraries for culprits."""
    for stack in sign.evidence:
        frames = [line.strip() for line in stack.splitlines()[1:]]
        if sign.culprit in frames:
            yield from frames[: frames.index(sign.culprit)]


def _same_culprit(kind: str, one: str, other: str) -> bool:
    """Compares without line numbers, ports and folders, which differ from run to run."""
    if kind not in _WITH_STACKS:
        return _equal(_VARYING.sub("", one), _VARYING.sub("", other))
    first, second = _FRAME.fullmatch(one), _FRAME.fullmatch(other)
    if not (first and second):
        # A run without stacks cannot tell one culprit from another.
        return bool(first or second) or _equal(one, other)
    short, full = sorted((first["function"] or "", second["function"] or ""), key=len)
    # caulk 0.1.0 named no module in Python, and for the heap no function either.
    abridged = first["file"].endswith(".py") and (not short or full.endswith(f".{short}"))
    return _equal(first["file"], second["file"]) and (abridged or _equal(short, full))


def _equal(one: str, other: str) -> bool:
    """Whether two texts are equal, where a hidden word of either may stand for anything."""
    return any(
        text.startswith(parts[0]) and text.endswith(parts[-1]) and all(p in text for p in parts)
        if len(parts := pattern.split(HIDDEN)) > 1
        else pattern == text
        for pattern, text in ((one, other), (other, one))
    )


def _unseen(run: Report, sought: SoakFinding) -> list[str]:
    """For each phase that showed a finding, why a run could not have seen it there, or "".

    Repeats of another kind only follow from its cause, and need not be measured themselves.
    """
    return [_unseen_sign(run, sign) for sign in sought.signs if sign.kind == sought.kind]


def _unseen_sign(run: Report, sought: Repeat) -> str:
    where = f"in the phase {sought.phase}"
    if sought.kind == "crash":
        ended = run.verdict != "inconclusive" and _got_through(run, sought.phase)
        return "" if ended else f"it is unknown whether the operator would have lasted {where}"
    if sought.kind == "forbidden":
        if not run.installed:
            return "the operator did not run with its own rights, as --install has it do"
        left_behind = sought.phase in (each.name for each in run.phases[:-1])
        ended = left_behind or _got_through(run, sought.phase)
        return "" if ended else f"the run did not get through the phase {sought.phase}"
    check = _check(run, sought)
    if not check or check.outcome == "inconclusive":
        return f"{sought.signal} got no verdict {where}"
    if sought.kind == "heap" and check.outcome == "leak":
        return f"another leak of memory {where} may hide this one"
    limit, growth = check.limit, sought.growth
    if limit and growth and limit.per != growth.per:
        return f"the limit of detection {where} is per {limit.per}, and the growth per {growth.per}"
    if limit and growth and limit.amount >= growth.amount:
        return f"growth as slow as this was below the limit of detection {where}"
    return ""


def _got_through(run: Report, phase: str) -> bool:
    unfinished = {each.what for each in run.unmeasured}
    unfinished.update(each.phase for each in run.findings if each.kind == "crash")
    return phase in {each.name for each in run.phases} - unfinished


def _check(run: Report, sought: SoakFinding | Repeat) -> Check | None:
    checks = (c for c in run.checks if (c.phase, c.signal) == (sought.phase, sought.signal))
    return next(checks, None)


def _found(finding: SoakFinding) -> str:
    return f"{finding.severity}: {finding.growth}" if finding.growth else finding.severity


def _not_found(run: Report, sought: SoakFinding) -> str:
    if (check := _check(run, sought)) and check.limit:
        return f"less than {check.limit}"
    return "unmeasured" if _unseen(run, sought)[0] else "not found"
