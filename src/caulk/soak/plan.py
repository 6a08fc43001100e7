"""What a run is asked to do, checked as far as it can be before anything is started."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from yarl import URL

from caulk.formats.manifests import Manifest
from caulk.kube.errors import UsageError
from caulk.soak.scenario import Scenario
from caulk.soak.subject import check_command

MOST_SAMPLES = 50


@dataclass(frozen=True, slots=True)
class Pace:
    name: str
    noisy: bool
    """Whether it takes the many rounds that memory needs."""
    warm_up: int
    """Rounds that are discarded."""
    objects: int
    """Copies of the samples in a round."""
    grace: float
    """Seconds of the operator's idleness in which a surplus may yet go."""
    rest: float
    """Seconds of the first look at an operator that has nothing to do."""


DEFAULT = Pace("default", noisy=True, warm_up=4, objects=4, grace=10, rest=12)
QUICK = Pace("quick", noisy=False, warm_up=2, objects=3, grace=6, rest=4)


@dataclass(frozen=True, kw_only=True)
class Plan:
    command: Sequence[str]
    manifests: Sequence[Manifest]
    samples: Sequence[Manifest]
    scenario: Scenario = field(default_factory=Scenario)
    metrics: URL | None = None
    pprof: URL | None = None
    quick: bool = False
    timeout: float = math.inf

    def __post_init__(self) -> None:
        check_command(self.command)
        if len(self.samples) > MOST_SAMPLES:
            raise UsageError(
                f"{len(self.samples)} samples are more than {MOST_SAMPLES}, and each is copied in "
                "every round: give the objects that need no copies to --apply"
            )
        for sample in self.samples:
            if (kind := sample.object["kind"]) in ("CustomResourceDefinition", "Namespace"):
                raise UsageError(f"{sample.origin}: a {kind} is no sample; give it to --apply")
        kinds = {sample.object["kind"] for sample in self.samples}
        for edit in self.scenario.edits:
            if edit.kind and edit.kind not in kinds:
                raise UsageError(f"the scenario edits a {edit.kind}, but no sample is one")

    @property
    def pace(self) -> Pace:
        pace, scenario = QUICK if self.quick else DEFAULT, self.scenario
        return replace(
            pace,
            objects=scenario.objects or pace.objects,
            grace=scenario.grace or pace.grace,
            rest=scenario.rest or pace.rest,
        )
