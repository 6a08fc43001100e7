"""What became of one chart, and how that compares with plain Helm."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import caulk
from benchmarks.harness.checks import NotDone

log = logging.getLogger(__name__)


@dataclass(slots=True)
class Outcome:
    passed: list[str] = field(default_factory=list)
    """The steps that succeeded."""
    errors: dict[str, str] = field(default_factory=dict)
    """By step."""
    not_ready: set[str] = field(default_factory=set)
    writes_at_rest: list[str] = field(default_factory=list)
    left: set[str] = field(default_factory=set)
    """The objects that outlived the release."""
    hooks: set[str] = field(default_factory=set)
    may_stay: bool = False
    """Whether the release had objects of a sort that Helm leaves behind."""

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        began = time.monotonic()
        try:
            yield
        except (NotDone, caulk.Error, AssertionError, TimeoutError) as error:
            self.errors[name] = str(error)
        else:
            self.passed.append(name)
        log.info(
            "    %s took %.0f s: %s", name, time.monotonic() - began, self.errors.get(name, "")
        )

    @property
    def needs_comparing(self) -> bool:
        return bool(self.errors or self.not_ready or self.left or self.may_stay)


@dataclass(frozen=True, slots=True)
class Result:
    chart: str
    ours: Outcome
    plain: Outcome | None
    """It is `None` if caulk's outcome was perfect, so that Helm's could be no better."""

    def fails(self, step: str) -> bool:
        """Whether caulk did not take a step that Helm did. Helm has no steps for rest and drift."""
        helms = step if step in self.ours.errors and step in ("upgrade", "delete") else "install"
        return step not in self.ours.passed and (not self.plain or helms in self.plain.passed)

    @property
    def less_ready(self) -> set[str]:
        return self.ours.not_ready - self.plain.not_ready if self.plain else set()

    @property
    def left_over(self) -> set[str]:
        return self.ours.left - self.plain.left if self.plain else set()

    @property
    def wrongly_deleted(self) -> set[str]:
        """Hooks are left out: they belong to the resource, as under operator-sdk."""
        if not self.plain or self.ours.errors or self.plain.errors:
            return set()
        return self.plain.left - self.ours.left - self.plain.hooks

    def __str__(self) -> str:
        parts = {
            "passed": " ".join(self.ours.passed),
            "failed": self.ours.errors,
            "compared": bool(self.plain),
            "plain Helm failed": self.plain and self.plain.errors,
            "not ready": sorted(self.ours.not_ready),
            "ready under plain Helm": sorted(self.less_ready),
            "writes at rest": self.ours.writes_at_rest,
            "objects left": len(self.ours.left),
            "which Helm removes": sorted(self.left_over),
            "deleted, which Helm leaves": sorted(self.wrongly_deleted),
        }
        return f"{self.chart}: " + "; ".join(f"{k}: {v}" for k, v in parts.items() if v)
