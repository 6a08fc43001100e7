"""Judges restarts and missing readings. A leak may have gone unseen, so they rule out `clean`."""

from collections.abc import Sequence
from itertools import pairwise

from caulk.soak.diagnosis.snapshots import Lifetime
from caulk.soak.growth import BLOCKS
from caulk.soak.journal import Journal
from caulk.soak.report.model import SoakFinding

_WHY_IT_ENDED = (
    "See why it ended, with `kubectl describe pod` and `kubectl logs --previous`. "
    "OOMKilled means that it ran out of memory."
)


def judge_restarts(lifetimes: Sequence[Lifetime], journal: Journal) -> None:
    """Reports restarts. One may be a rollout; several with rising start times are a crash loop."""
    if (restarts := len(lifetimes) - 1) < 1:
        return
    starts = [start for life in lifetimes if (start := life.snapshots[0].started) is not None]
    if any(later < earlier for earlier, later in pairwise(starts)):
        journal.doubt("several processes answer at this address, so give that of one pod")
        return
    what = f"the operator restarted {'once' if restarts == 1 else f'{restarts} times'}"
    journal.doubt(what)
    longest = max(len(life.snapshots) for life in lifetimes)
    looping = restarts > 1 and len(starts) == len(lifetimes)
    journal.found(
        SoakFinding(
            kind="crash",
            severity="suspected" if looping else "warning",
            phase=journal.phase,
            signal="process",
            culprit=what,
            evidence=[f"Its longest life lasted {longest} readings."],
            fix=_WHY_IT_ENDED,
        )
    )


def judge_silences(answered: Sequence[bool], journal: Journal) -> None:
    """Casts doubt on missing readings. They are no finding, since a port-forward may have died."""
    missing = answered.count(False)
    if missing and not answered[-1]:
        journal.doubt(
            f"the operator stopped answering, and gave {sum(answered)} of {len(answered)} readings"
        )
    elif missing * BLOCKS > len(answered):
        journal.doubt(f"{missing} of {len(answered)} readings are missing")
