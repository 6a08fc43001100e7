"""Turns a confirmed difference into a finding, with its fault and a scenario that replays it."""

from caulk.soak.harness import Harness
from caulk.soak.report.model import Rate, SoakFinding
from caulk.soak.write_faults import Trial
from caulk.soak.writes.baseline import LifeDifference
from caulk.soak.writes.life import LifeOutcome

_SHOWN = 4
_WHEN = {"create": "created", "edit": "edited", "delete": "deleted"}
_RECORD_FIRST = (
    "Remove the finalizer only when every step of the clean-up has succeeded, and find children "
    "by name or label rather than by a record that a failed write can lose."
)
_ALREADY_GONE = "Let each step of the clean-up succeed when its work has already been done."
_NEEDS_SECRET = (
    "Let the clean-up end where nothing can be created and its Secrets have gone, or keep those "
    "Secrets with a finalizer until it has ended."
)


def is_mild(difference: LifeDifference, outcome: LifeOutcome) -> bool:
    """Whether a difference is only a warning: a field may have reason to differ."""
    return difference.kind == "diverged" or (difference.kind == "orphans" and outcome.unguarded)


def finding(
    harness: Harness,
    trial: Trial,
    difference: LifeDifference,
    outcome: LifeOutcome,
    lives: int,
    by_chance: int,
) -> SoakFinding:
    """`lives` had the difference with the fault, and `by_chance` had it without."""
    culprit, fix = difference.subject, ""
    if difference.kind in ("duplicates", "orphans"):
        culprit += f" {harness.objects.made_by(difference.objects[-1])}"
    if difference.kind == "orphans":
        fix = (
            "Put the finalizer back whenever it is missing." if outcome.unguarded else _RECORD_FIRST
        )
    elif difference.kind == "stuck-finalizer" and trial.fault == "delete-namespace":
        culprit, fix = f"{culprit} when its namespace is deleted, Secrets first", _NEEDS_SECRET
    elif difference.kind == "stuck-finalizer":
        fix = _ALREADY_GONE
    unit = "fields" if difference.kind == "diverged" else "objects"
    return SoakFinding(
        kind=difference.kind,
        severity="warning" if is_mild(difference, outcome) else "leak",
        phase=harness.journal.phase,
        signal=str(trial),
        culprit=culprit,
        growth=Rate(difference.count, unit, "fault"),
        evidence=[
            f"The fault: {trial}.",
            f"It had this result {lives} times of {lives}, "
            f"and {'only one' if by_chance else 'no'} life without a fault had.",
            f"{outcome.waited:.0f} s after the sample was {_WHEN[outcome.stage]}, "
            f"{_state(difference)}.",
            f"To replay it, add this line to the scenario: {trial.scenario}",
        ],
        fix=fix,
    )


def _state(difference: LifeDifference) -> str:
    names = ", ".join(map(str, difference.objects[:_SHOWN]))
    if difference.kind == "stuck-finalizer":
        return f"{names} had not gone"
    if difference.kind == "diverged":
        return "the field was not as in the lives without a fault"
    if difference.absent:
        return f"there was no {difference.subject} {', '.join(difference.absent[:_SHOWN])}"
    counts = f"there were {len(difference.objects)} rather than {difference.usual}"
    return f"{counts}: {names}" if names else counts
