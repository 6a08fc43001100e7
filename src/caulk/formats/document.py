"""One document of a file, as a JSON value that knows its lines."""

from dataclasses import dataclass
from typing import Any, TypeAlias

MAX_DEPTH = 200
"""Levels of lists and mappings."""
TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"

Steps: TypeAlias = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""


@dataclass(frozen=True, repr=False)
class ParsedDocument:
    value: Any
    lines: dict[Steps, int]

    def line(self, *steps: str | int) -> int:
        """Where a value is written or, if that is not known, the nearest one around it."""
        while steps not in self.lines:
            steps = steps[:-1]
        return self.lines[steps]
