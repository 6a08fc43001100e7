"""The guard against passes whose total cost grows with the square of the number of objects.

Every object that has decoded a list, or got its objects one by one, is woken when any of them
changes, and decodes them all again. So one change costs the product of the two numbers.
"""

from caulk.kube.kinds import Kind
from caulk.runtime.guards.findings import Findings
from caulk.runtime.state.handle import MANY, Walk


def check(findings: Findings, controller: str, name: str, kind: Kind, walk: Walk) -> None:
    if min(walk.readers, walk.decoded) >= MANY:
        findings.report(
            "quadratic",
            (controller, kind),
            f"{name} decoded {walk.decoded:,} {kind.kind} objects that {walk.readers:,} objects "
            "read, and a change to any wakes them all, so the cost grows with the square of their "
            "number: narrow ctx.list with index= or labels=, or use only its len() or names, "
            "which decode nothing",
        )
