"""The guard against growing file descriptors, for leaks in C libraries and in threads."""

import os

from caulk.runtime.guards.findings import Findings

RISES = 5
GROWTH = 50


class Descriptors:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._start = self._last = self._rises = 0

    def sample(self, accounted_for: int) -> None:
        """Counts the descriptors that are not `accounted_for` by caulk's own connections.

        It reports when they have risen `RISES` times, by `GROWTH` in all, without a fall.
        """
        try:
            count = len(os.listdir("/dev/fd")) - accounted_for  # noqa: PTH208
        except OSError:
            return
        if count < self._last or not self._last:
            self._start, self._rises = count, 0
        elif count > self._last:
            self._rises += 1
        self._last = count
        if self._rises >= RISES and count - self._start >= GROWTH:
            self._findings.report(
                "descriptors",
                None,
                f"open file descriptors keep growing, from {self._start} to {count} besides "
                f"caulk's own: look in /proc/{os.getpid()}/fd for what is never closed",
            )
            self._start, self._rises = count, 0
