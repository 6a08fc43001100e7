"""The guard against strays: children that passes have stopped applying, and that nothing prunes.

A pass that returns early skips its children too, so a stray is reported only once it has stayed one
for `REPORT_AFTER` seconds, or still is one as the operator stops.
"""

import time
from collections.abc import Sequence
from typing import NamedTuple

from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.runtime.guards.findings import Findings

REPORT_AFTER = 300.0


class _OwnerStrays(NamedTuple):
    name: str
    children: Sequence[tuple[Kind, Key]]
    since: float | None
    """When the owner first had strays, or `None` once they have been reported."""


class Strays:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._by_owner: dict[tuple[str, Key], _OwnerStrays] = {}

    def note(
        self, controller: str, owner: Key, name: str, children: Sequence[tuple[Kind, Key]]
    ) -> None:
        last = self._by_owner.get((controller, owner))
        since = last.since if last else time.monotonic()
        self._by_owner[controller, owner] = _OwnerStrays(name, children, since)

    def forget(self, controller: str, owner: Key) -> None:
        self._by_owner.pop((controller, owner), None)

    def report(self, *, older_than: float) -> None:
        now = time.monotonic()
        for owner, (name, children, since) in self._by_owner.items():
            if since is None or now - since < older_than:
                continue
            self._by_owner[owner] = _OwnerStrays(name, children, None)
            for kind, key in children:
                self._findings.report(
                    "stray",
                    (owner[0], kind),
                    f"{name} has stopped applying its child {kind.kind} {key}, and nothing prunes "
                    f"it: call ctx.prune({kind.kind}), or raise caulk.Wait where it returns early",
                )
