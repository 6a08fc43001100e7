"""Why each pass ran and what it wrote, for the debug log and the debug server.

A record names objects and fields, and never holds a value.
"""

from collections.abc import Sequence

import msgspec

from caulk.formats.field_changes import field_changes, spell
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Key

KEPT = 300
"""The debug server keeps this many of the latest records."""
MOST_LISTED = 20
"""The most causes and writes in one record, and the most fields that are named for one write."""
_LONGEST_PATH = 100


class PassRecord(msgspec.Struct):
    controller: str
    object: str
    began: str
    woken_by: list[str]
    writes: list[str] = []
    more_writes: int = 0
    result: str = "running"
    seconds: float = 0


def describe_write(
    kind: Kind, key: Key, cluster: str, before: Document | None, after: Document | None
) -> str:
    """`None` stands for an object that did not exist, or that was deleted."""
    what = f"{kind.kind} {key}" + (f" in cluster {cluster}" if cluster else "")
    if before is None or after is None:
        return f"{'Deleted' if after is None else 'Created'} {what}"
    try:
        changes = field_changes(*(msgspec.json.decode(each.body) for each in (before, after)))
        paths = [spell(each.path) for each in changes]
    except RecursionError:
        return f"Wrote {what}"
    return f"Wrote {what}: {listed(paths) or 'no field changed'}"


def listed(paths: Sequence[str]) -> str:
    more = f" and {len(paths) - MOST_LISTED} more" if len(paths) > MOST_LISTED else ""
    return ", ".join(each[:_LONGEST_PATH] for each in paths[:MOST_LISTED]) + more
