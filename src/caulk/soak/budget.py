"""Shares the time of a run among its phases.

The budget decides only how many rounds a phase gets. It never drops a phase or ends a wait, since
a busy machine would then hide a leak.
"""

import math
from dataclasses import dataclass

from caulk.soak.journal import Journal
from caulk.soak.phase_order import PHASES
from caulk.soak.plan import SoakPlan

_WEIGHTS = {"rest": 2, "repeat": 2, "failing": 2, "churn": 7, "clusters": 2, "faults": 3}
"""How the phases share the time. Any other has the weight 1, but for `writes`, which is fixed."""
_OVERTIME = 1 / 3
"""The part of the whole budget that one phase may add to its share, to follow a suspect."""
_MOST_OVERTIME = 1
"""The part by which all phases together may exceed the budget for that."""


@dataclass(frozen=True, slots=True)
class Budget:
    plan: SoakPlan
    journal: Journal

    @property
    def left(self) -> float:
        """The seconds that remain of this phase's share. What it leaves goes to later phases."""
        preset, phase = self.plan.preset, self.journal.draft.phases[-1]
        spent = self.journal.now - phase.start
        if phase.name == "writes":
            return min(preset.writes - spent, preset.last_fault - self.journal.now)
        coming = [p for p in PHASES[PHASES.index(phase.name) :] if p not in self.plan.scenario.skip]
        shared = preset.budget - phase.start - preset.writes * ("writes" in coming)
        weights = sum(_WEIGHTS.get(name, 1) for name in coming if name != "writes")
        return max(0, shared) * _WEIGHTS.get(phase.name, 1) / weights - spent

    @property
    def left_with_overtime(self) -> float:
        budget = self.plan.preset.budget
        latest = (1 + _MOST_OVERTIME) * budget - self.journal.now
        return min(self.left + _OVERTIME * budget, latest)

    @property
    def left_for_growth(self) -> float:
        """While the verdict depends on it, growing memory gets all the time that it needs."""
        decided = any(each.severity == "leak" for each in self.journal.draft.findings)
        return self.left_with_overtime if decided else math.inf
