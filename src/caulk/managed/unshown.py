"""Learning which fields a server accepts but does not show, besides those declared as hidden.

A field that is missing outside may have been removed there, and is written again. But a server that
lacks it after two writes in a row will never show it. From then on it is treated as hidden, until
the server does show it.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

WRITES = 2
MOST = 64
"""A server that lacks more paths than this is taken to be broken, and nothing is learnt."""


@dataclass(slots=True)
class MissingFields:
    """For each path that is missing outside, how many writes have failed to make it show."""

    writes: dict[str, int] = field(default_factory=dict)
    last_written: str = ""
    """A digest of what the last write was made from."""
    just_created: bool = False

    def created(self, source: str) -> None:
        self.last_written, self.just_created = source, True

    def updated(self, source: str) -> None:
        self.last_written = source
        self.writes = {path: count + 1 for path, count in self.writes.items()}

    def observed(self, missing: Collection[str]) -> None:
        created, self.just_created = self.just_created, False
        paths = missing if len(missing) <= MOST else ()
        self.writes = {path: 1 if created else self.writes.get(path, 0) for path in paths}

    def unshown(self, source: str) -> set[str]:
        """The paths that were written often enough, the last time with their present values."""
        if source != self.last_written:
            return set()
        return {path for path, count in self.writes.items() if count >= WRITES}
