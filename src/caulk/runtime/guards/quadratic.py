"""The guard against passes whose total cost grows with the square of the number of objects.

Every object that has decoded a list is woken when any part of that list changes, and decodes it
again. So one change costs the product of the two numbers.
"""

from collections.abc import Mapping

from caulk.cache.informer import Informer
from caulk.cache.store import Query
from caulk.runtime.guards.findings import Findings
from caulk.runtime.state.handle import Walk

MANY = 300
"""With this many readers that each decode this many objects, a change takes a third of a second."""


def check(
    findings: Findings, controller: str, name: str, walks: Mapping[tuple[Informer, Query], Walk]
) -> None:
    for (informer, _), walk in walks.items():
        if min(walk.readers, walk.decoded) >= MANY:
            kind = informer.kind
            findings.report(
                "quadratic",
                (controller, kind),
                f"{name} decoded {walk.decoded:,} {kind.kind} objects from a list that "
                f"{walk.readers:,} objects read, and each change to the list wakes them all, so "
                "the cost grows with the square of their number: narrow ctx.list with index= or "
                "labels=, or use its len() or names, which decode nothing",
            )
