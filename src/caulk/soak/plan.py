"""What a run is asked to do, checked as far as it can be before anything is started."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace

from yarl import URL

from caulk.formats.manifests import Manifest
from caulk.kube.errors import UsageError
from caulk.sandbox.install.program import Program, find_deployment
from caulk.soak.command import check_command
from caulk.soak.scenario import Scenario

MOST_SAMPLES = 50
_WRITES_FOR_A_POD = 10


@dataclass(frozen=True, slots=True)
class Preset:
    name: str
    _: KW_ONLY
    noisy: bool
    """Whether the run takes the many rounds that measuring memory needs."""
    warm_up: int
    """How many rounds are run before measuring begins."""
    objects: int
    """How many copies of the samples a round has."""
    grace: float
    """The idle seconds that the operator is given to release a surplus."""
    rest: float
    """The seconds for which an operator with nothing to do is first observed."""
    writes: float
    """The seconds for which the phase `writes` goes on to further faults."""
    last_fault: float = math.inf
    """The second of the run after which that phase tries only its first few faults."""
    budget: float
    """The seconds that the phases share. A slow operator gets fewer rounds to stay within them."""
    round_writes: int
    """About the most writes that a round's new copies may cause together."""

    def copies(self, writes: int, pods: int) -> int:
        """How many copies a round can have, if each causes so many writes and runs so many pods."""
        cost = max(1, writes + _WRITES_FOR_A_POD * pods)
        return min(max(1, self.round_writes // cost), self.objects)


DEFAULT = Preset(
    "default",
    noisy=True,
    warm_up=4,
    objects=4,
    grace=10,
    rest=12,
    writes=45,
    budget=330,
    round_writes=50,
)
QUICK = Preset(
    "quick",
    noisy=False,
    warm_up=2,
    objects=3,
    grace=6,
    rest=4,
    writes=15,
    last_fault=50,
    budget=80,
    round_writes=25,
)


@dataclass(frozen=True, kw_only=True)
class SoakPlan:
    command: Sequence[str]
    manifests: Sequence[Manifest]
    samples: Sequence[Manifest]
    scenario: Scenario = field(default_factory=Scenario)
    metrics: URL | None = None
    pprof: URL | None = None
    quick: bool = False
    timeout: float = math.inf
    installation: Sequence[Manifest] = ()
    """What `--install` gives. With it, the operator runs confined, as its `deployment` would."""
    deployment: str = ""

    def __post_init__(self) -> None:
        check_command(self.command)
        self._check_installation()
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

    def _check_installation(self) -> None:
        if not self.installation:
            if self.scenario.stand_ins or self.scenario.paths:
                raise UsageError("the scenario's `stand_ins` and `paths` need --install")
            return
        if conflict := self.scenario.conflict_with_nodes():
            raise UsageError(f"--install always has nodes, and {conflict}")
        find_deployment(self.installation, self.deployment)
        for each in self.stand_ins:
            if each.deployment:
                find_deployment([*self.installation, *self.manifests], each.deployment)

    @property
    def stand_ins(self) -> list[Program]:
        return [
            Program(
                each.command,
                deployment=each.deployment,
                container=each.container,
                env=each.env,
                paths=self.scenario.paths,
                port=each.port,
                hosts=each.hosts,
            )
            for each in self.scenario.stand_ins
        ]

    @property
    def preset(self) -> Preset:
        preset, scenario = QUICK if self.quick else DEFAULT, self.scenario
        # A report cannot be encoded with the scenario's own type for seconds in it.
        return replace(
            preset,
            objects=scenario.objects or preset.objects,
            grace=float(scenario.grace or preset.grace),
            rest=float(scenario.rest or preset.rest),
            budget=float(scenario.budget or preset.budget),
            writes=float(scenario.writes.budget or preset.writes),
            last_fault=math.inf if scenario.budget or scenario.writes.budget else preset.last_fault,
        )
