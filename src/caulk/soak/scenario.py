"""The scenario file, which tells a run what it cannot guess."""

import difflib
import re
from pathlib import Path
from typing import Annotated, Any

import msgspec

from caulk.formats.duration import parse_duration
from caulk.formats.errors import FormatError
from caulk.formats.text import MAX_SIZE
from caulk.formats.yaml import load_documents
from caulk.sandbox import kubeconfigs
from caulk.sandbox.install.filesystem import PlacedPath
from caulk.sandbox.nodes.nodes import MOST_NODES
from caulk.sandbox.nodes.rules import MOST_RULES, PodRule
from caulk.sandbox.nodes.settling.snapshot import WORKLOADS
from caulk.soak.kinds import FIXES
from caulk.soak.phase_order import PHASES
from caulk.soak.write_faults import FAULTS, Trial

KUBECONFIG = kubeconfigs.PLACEHOLDER
"""The placeholder for a kubeconfig: its path in the command, its text in a cluster's Secret."""

_WORKLOADS = ("Pod", *(each.kind for each in WORKLOADS))
_WRITTEN_WITH_NODES = (
    *_WORKLOADS,
    *("CronJob", "PersistentVolume", "PersistentVolumeClaim", "PodDisruptionBudget", "Service"),
)


class Seconds(float):
    """A number of seconds, which the file gives as a Go duration."""


class ScenarioEdit(msgspec.Struct, forbid_unknown_fields=True):
    patch: dict[str, Any]
    kind: str = ""
    """The kind to edit, which by default is the first sample's."""


class FakeStatus(msgspec.Struct, forbid_unknown_fields=True):
    kind: str
    status: dict[str, Any]


class Allowance(msgspec.Struct, forbid_unknown_fields=True):
    kind: str
    culprit: str = ""
    """The finding is allowed only if its culprit contains this text."""
    reason: str | None = None

    def __post_init__(self) -> None:
        _one_of(self.kind, tuple(FIXES), "a kind of finding")

    def covers(self, kind: str, culprit: str) -> bool:
        return kind == self.kind and self.culprit in culprit


class StandIn(msgspec.Struct, forbid_unknown_fields=True):
    """A program that runs beside an installed operator. The fields are those of `Program`."""

    command: Annotated[list[str], msgspec.Meta(min_length=1)]
    env: dict[str, str] = {}
    port: Annotated[int, msgspec.Meta(ge=1, le=65535)] | None = None
    hosts: list[Annotated[str, msgspec.Meta(pattern=r"^[\w.-]{1,253}\Z")]] = []
    deployment: str = ""
    container: str = ""

    def __post_init__(self) -> None:
        if self.container and not self.deployment:
            raise ValueError("a stand-in with a `container` needs its `deployment`")


class WritesSettings(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    budget: Seconds | None = None
    patience: Seconds = Seconds(75)
    """How long the operator has to recover from a fault. kopf retries a handler after a minute."""
    faults: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)] | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        for each in self.faults or ():
            _one_of(each, FAULTS, "a fault")


class Scenario(msgspec.Struct, forbid_unknown_fields=True):
    edits: list[ScenarioEdit] = []
    status: list[FakeStatus] = []
    nodes: Annotated[int, msgspec.Meta(ge=0, le=MOST_NODES)] | None = None
    pods: Annotated[list[PodRule], msgspec.Meta(max_length=MOST_RULES - 1)] = []
    allow: list[Allowance] = []
    cluster: list[dict[str, Any]] = []
    skip: list[str] = []
    objects: Annotated[int, msgspec.Meta(ge=1, le=500)] | None = None
    grace: Seconds | None = None
    rest: Seconds | None = None
    budget: Seconds | None = None
    stand_ins: Annotated[list[StandIn], msgspec.Meta(max_length=20)] = []
    paths: list[str | PlacedPath] = []
    writes: WritesSettings = msgspec.field(default_factory=WritesSettings)
    replay: Trial | None = None

    def __post_init__(self) -> None:
        if self.pods and self.nodes == 0:
            raise ValueError("rules under `pods` need a node: drop `nodes: 0`")
        if self.pods and not self.nodes:
            self.nodes = 1
        if self.nodes and (conflict := self.conflict_with_nodes()):
            raise ValueError(conflict)
        for phase in self.skip:
            _one_of(phase, PHASES, "a phase")
        if self.replay:
            if "writes" in self.skip:
                raise ValueError("`replay` runs in the phase writes: drop that from `skip`")
            self.skip = [each for each in PHASES if each != "writes"]
        for each in self.cluster:
            match each:
                case {"apiVersion": str(), "kind": str(), "metadata": {"name": str()}}:
                    continue
            raise ValueError("each object of `cluster` needs apiVersion, kind and metadata.name")
        if self.cluster and KUBECONFIG not in repr(self.cluster):
            raise ValueError(f'`cluster` needs a Secret with "{KUBECONFIG}" in its stringData')

    def node_count(self, *, installed: bool) -> int:
        """By default there is a node, unless the scenario does the work of Kubernetes itself."""
        if self.nodes is not None:
            return self.nodes
        return int(installed or not any(fake.kind in _WRITTEN_WITH_NODES for fake in self.status))

    def conflict_with_nodes(self) -> str | None:
        if self.nodes == 0:
            return "the scenario asks for none"
        for fake in self.status:
            if fake.kind in _WORKLOADS:
                return (
                    f"with nodes, Kubernetes writes the status of a {fake.kind}: "
                    "drop it from `status`, and say under `pods` how pods behave"
                )
        return None


def read_scenario(path: Path) -> Scenario:
    try:
        with path.open("rb") as file:
            documents = load_documents(file.read(MAX_SIZE + 1), source=str(path))
    except OSError as error:
        raise FormatError(f"{path}: {error.strerror}") from None
    if not documents:
        return Scenario()
    if len(documents) > 1:
        raise FormatError(f"{path}:{documents[1].line()}: a second document; a scenario is one")
    given = documents[0].value
    # A key whose entries are all commented out is null, and counts as absent.
    if isinstance(given, dict):
        given = {key: value for key, value in given.items() if value is not None}
    try:
        return msgspec.convert(given, Scenario, strict=False, dec_hook=_seconds)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        steps = [int(s) if s.isdigit() else s for s in re.findall(r"\w+", place)]
        if unknown := re.search(r"unknown field `(.*)`", problem):
            if not steps:
                problem += f"; a scenario has {', '.join(Scenario.__struct_encode_fields__)}"
            steps.append(unknown[1])
        where = f" in {place.strip('.`')}" if place else ""
        raise FormatError(f"{path}:{documents[0].line(*steps)}: {problem}{where}") from None


def _seconds(_: type, given: Any) -> Seconds:
    if not 0 < (seconds := parse_duration(str(given))) <= 86400:
        raise ValueError(f"{given} must be more than nothing, and at most 24h")
    return Seconds(seconds)


def _one_of(given: str, known: tuple[str, ...], what: str) -> None:
    if given not in known:
        choices = difflib.get_close_matches(given, known, 1) or known
        raise ValueError(f"{given!r} is not {what}: use {', '.join(choices)}")
