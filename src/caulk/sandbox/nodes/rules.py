"""How pods behave, as plain data that a test or a scenario gives."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Annotated, Any

import msgspec

from caulk.formats.duration import parse_duration
from caulk.formats.errors import FormatError
from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.selectors import LabelSelector

MOST_RULES = 1000

_ExitCode = Annotated[int, msgspec.Meta(ge=0, le=255)]
_Port = Annotated[int, msgspec.Meta(ge=1, le=65535)]
_Output = Annotated[str, msgspec.Meta(max_length=64 * 1024 * 1024)]


class ExecAnswer(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    stdout: _Output = ""
    stderr: _Output = ""
    exit_code: _ExitCode = 0


class PodRule(msgspec.Struct, kw_only=True, forbid_unknown_fields=True, dict=True):
    """Which containers a rule is for, and what they do. `None` leaves a matter to earlier rules."""

    labels: str | dict[str, Any] | None = None
    namespace: str | None = None
    name: str | None = None
    image: str | None = None
    container: str | None = None

    start_after: float | str | None = None
    run_for: float | str | None = None
    ready: bool | None = None
    crash: bool | None = None
    pull_error: bool | None = None
    exit_code: _ExitCode | None = None
    logs: _Output | None = None
    exec: dict[str, _Output | ExecAnswer] = {}
    ports: dict[_Port, _Port] = {}

    def __post_init__(self) -> None:
        try:
            LabelSelector.of(self.labels)
            _seconds(self.start_after)
            _seconds(self.run_for)
        except (FormatError, UsageError) as error:
            raise ValueError(str(error)) from None
        if self.crash and self.exit_code == 0:
            raise ValueError("a crash cannot have the exit code 0: drop one of the two")

    @cached_property
    def _selector(self) -> LabelSelector:
        return LabelSelector.of(self.labels)

    def covers(self, pod: Json, container: Json) -> bool:
        metadata = pod["metadata"]
        return (
            self.namespace in (None, metadata["namespace"])
            and (self.name is None or fnmatchcase(metadata["name"], self.name))
            and (self.container is None or fnmatchcase(container["name"], self.container))
            and (self.image is None or _is_image(container["image"], self.image))
            and self._selector.matches(metadata.get("labels", {}))
        )


@dataclass(slots=True)
class Behaviour:
    """What the rules together say of one container."""

    start_after: float = 0
    run_for: float | None = None
    ready: bool = True
    pull_error: bool = False
    exit_code: int | None = None
    logs: str = ""
    answers: list[tuple[str, str | ExecAnswer]] = field(default_factory=list)
    """Patterns for commands with their answers, those of later rules first."""
    ports: dict[int, int] = field(default_factory=dict)

    def answer(self, command: Sequence[str]) -> ExecAnswer | None:
        line = " ".join(command)
        for pattern, answer in self.answers:
            if line == pattern or fnmatchcase(line, pattern):
                return ExecAnswer(stdout=answer) if isinstance(answer, str) else answer
        return None


def containers_of(pod: Json) -> list[Json]:
    spec = pod["spec"]
    return [
        *spec.get("initContainers", ()),
        *spec["containers"],
        *spec.get("ephemeralContainers", ()),
    ]


def behaviour_of(rules: Iterable[PodRule], pod: Json, container: Json) -> Behaviour:
    """A rule that names no image or container leaves init containers and sidecars to run well."""
    behaviour = Behaviour()
    is_main = any(each["name"] == container["name"] for each in pod["spec"]["containers"])
    for rule in (each for each in rules if each.covers(pod, container)):
        behaviour.answers[:0] = rule.exec.items()
        behaviour.ports |= rule.ports
        if rule.logs is not None:
            behaviour.logs = rule.logs
        if is_main or rule.image is not None or rule.container is not None:
            _override_life(behaviour, rule)
    return behaviour


def _override_life(behaviour: Behaviour, rule: PodRule) -> None:
    if rule.crash is not None:
        behaviour.exit_code = 1 if rule.crash else None
    given = {
        "start_after": _seconds(rule.start_after),
        "run_for": _seconds(rule.run_for),
        "ready": rule.ready,
        "pull_error": rule.pull_error,
        "exit_code": rule.exit_code,
    }
    for name, value in given.items():
        if value is not None:
            setattr(behaviour, name, value)


def _seconds(given: float | str | None) -> float | None:
    seconds = parse_duration(given) if isinstance(given, str) else given
    if seconds is not None and (seconds < 0 or math.isnan(seconds)):
        raise ValueError(f"{given!r} is not a time: give seconds, or a duration such as 1m30s")
    return seconds


def _is_image(image: str, pattern: str) -> bool:
    """A pattern may leave out the digest, the tag, and any leading parts of the path."""
    tagged = image.partition("@")[0]
    folder, slash, last = tagged.rpartition("/")
    bare = folder + slash + last.partition(":")[0]
    return any(
        fnmatchcase(spelling, pattern) or fnmatchcase(spelling, f"*/{pattern}")
        for spelling in (image, tagged, bare)
    )
