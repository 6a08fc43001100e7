"""The report as it is stored. Later releases must open it: add fields only with defaults."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import msgspec

from caulk.formats.errors import FormatError
from caulk.formats.text import MAX_SIZE, decode
from caulk.soak.report.progress import RunProgress

FORMAT = 1

Verdict = Literal["clean", "leak", "suspected", "inconclusive"]
Outcome = Literal["clean", "leak", "inconclusive"]
Owner = Literal["operator", "library"]

EXIT_STATUS: dict[Verdict, int] = {"clean": 0, "leak": 1, "suspected": 1, "inconclusive": 3}

_OWN_WORDS = frozenset(
    {"verdict", "state", "kind", "severity", "outcome", "owner", "phase", "signal", "unit", "per"}
)


class Rate(msgspec.Struct, frozen=True):
    amount: float
    unit: str
    per: str

    def __str__(self) -> str:
        return f"{quantity(self.amount, self.unit)} per {self.per}"


class Plot(msgspec.Struct):
    signal: str
    unit: str
    points: list[tuple[float, float]] = []


class Repeat(msgspec.Struct, kw_only=True):
    """Another sign of a finding's cause: in another phase, key or signal."""

    kind: str
    phase: str
    signal: str
    culprit: str
    growth: Rate | None = None
    evidence: list[str] = []


class SoakFinding(msgspec.Struct, kw_only=True):
    kind: str
    severity: Literal["leak", "suspected", "warning", "allowed"] = "leak"
    phase: str
    signal: str
    culprit: str
    growth: Rate | None = None
    evidence: list[str] = []
    fix: str = ""
    owner: Owner | None = None
    """If the culprit is a frame, whose code that is."""
    library: str = ""
    repeats: list[Repeat] = []
    key: str = ""
    """What the signal counted, such as one peer's connections."""
    plot: Plot | None = None
    """That key's count over time."""

    def as_repeat(self) -> Repeat:
        return msgspec.convert(self, Repeat, from_attributes=True)

    @property
    def signs(self) -> list[Repeat]:
        """The finding itself, and then its repeats."""
        return [self.as_repeat(), *self.repeats]


class Check(msgspec.Struct, kw_only=True):
    """How one signal fared in one phase."""

    phase: str
    signal: str
    outcome: Outcome
    limit: Rate | None = None
    """For a noisy signal, the growth below which a leak may have gone unseen."""


class Unmeasured(msgspec.Struct, frozen=True):
    what: str
    why: str


class Period(msgspec.Struct):
    """A phase or a fault, in seconds since the start."""

    name: str
    start: float
    end: float


class TakenOut(msgspec.Struct):
    """A bounded cache that was taken out of the heap before that was judged."""

    cache: str
    bound: str
    bytes: float
    """The most that it held."""

    def __str__(self) -> str:
        return f"Up to {quantity(self.bytes, 'bytes')} in {self.cache}, which {self.bound}."


class Report(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    verdict: Verdict
    reason: str = ""
    subject: str = ""
    """The command, or what was diagnosed."""
    mode: str = ""
    installed: bool = False
    """Whether the operator ran with its own rights, so that a missing one would have shown."""
    caulk: str = ""
    started: str = ""
    seconds: float = 0
    grace: float | None = None
    rest: float | None = None
    """The seconds that a surplus was given to go, and that the operator was watched at rest."""
    findings: list[SoakFinding]
    unmeasured: list[Unmeasured]
    progress: RunProgress | None = None
    """How far the samples got. Diagnoses, and runs that ended before the samples, have none."""
    notes: list[str] = []
    taken_out: list[TakenOut] = []
    checks: list[Check] = []
    phases: list[Period] = []
    faults: list[Period] = []
    plots: list[Plot] = []
    output: list[str] = []
    """The operator's last lines."""

    def json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self).decode(), indent=1) + "\n"

    def rewritten(self, rewrite: Callable[[str], str]) -> "Report":
        """Returns a copy with all text that may be the operator's passed through `rewrite`."""

        def walk(value: Any) -> Any:
            match value:
                case str():
                    return rewrite(value)
                case list() | tuple():
                    return [walk(each) for each in value]
                case dict():
                    return {k: v if k in _OWN_WORDS else walk(v) for k, v in value.items()}
            return value

        return msgspec.convert(walk(msgspec.to_builtins(self)), Report)


class _Versioned(msgspec.Struct):
    format: int


def load(path: Path) -> Report:
    try:
        with path.open("rb") as file:
            text = decode(file.read(MAX_SIZE + 1), source=str(path))
        if (version := msgspec.json.decode(text, type=_Versioned).format) > FORMAT:
            raise FormatError(f"{path}: this report has format {version}; a newer caulk reads it")
        return msgspec.json.decode(text, type=Report)
    except OSError as error:
        raise FormatError(f"{path}: {error.strerror}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise FormatError(f"{path}: not a report that --json wrote: {error}") from None


def quantity(amount: float, unit: str) -> str:
    if unit == "bytes":
        for larger in ("KiB", "MiB", "GiB"):
            if abs(amount) >= 1024:
                amount, unit = amount / 1024, larger
    number = f"{amount:,.0f}" if abs(amount) >= 100 else f"{amount:.3g}"
    if number == "1" and unit != "series":
        unit = unit.removesuffix("es" if unit.endswith(("sses", "ches")) else "s")
    return f"{number} {unit}"


def printable(text: str) -> str:
    """Replaces the characters that a terminal would obey or that XML cannot hold."""
    return "".join(c if c.isprintable() or c == "\n" else " " if c.isspace() else "�" for c in text)
