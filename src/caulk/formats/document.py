"""One document of a file, as a JSON value that knows its lines."""

from dataclasses import dataclass
from typing import Any, TypeAlias

MAX_DEPTH = 200
"""The deepest nesting of lists and mappings that is accepted."""
TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"

Steps: TypeAlias = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""


@dataclass(frozen=True, repr=False)
class ParsedDocument:
    value: Any
    lines: dict[Steps, int]

    def line(self, *steps: str | int) -> int:
        """The line of a value or, if that is unknown, of the nearest value that contains it."""
        while steps not in self.lines:
            steps = steps[:-1]
        return self.lines[steps]
