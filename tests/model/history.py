"""What has happened in a run, for the report of a failure."""

import time
from collections import Counter


class History:
    def __init__(self) -> None:
        self.tally = Counter[str]()
        """How often each action was taken, and each fault struck."""
        self._entries: list[tuple[float, str | None, str]] = []
        self._began = time.time()

    def note(self, text: str, tenant: str | None = None, *, at: float | None = None) -> None:
        """Without a `tenant`, it concerns them all."""
        self._entries.append((at or time.time(), tenant, text))

    def of(self, tenant: str) -> list[str]:
        return [
            f"{at - self._began:7.2f} s  {'    ' if whose else ''}{text}"
            for at, whose, text in sorted(self._entries, key=lambda entry: entry[0])
            if whose in (None, tenant)
        ]
