"""Nodes as the Table that kubectl asks for."""

from collections.abc import Sequence
from datetime import UTC, datetime

from caulk.clusters.api.base import Json

_ROLE = "node-role.kubernetes.io/"
_COLUMNS = [
    {"name": name, "type": "string", "format": "name" if name == "Name" else "", "priority": 0}
    for name in ("Name", "Status", "Roles", "Age", "Version")
]


def table(nodes: Sequence[Json], version: int | str) -> Json:
    return {
        "apiVersion": "meta.k8s.io/v1",
        "kind": "Table",
        "metadata": {"resourceVersion": str(version)},
        "columnDefinitions": _COLUMNS,
        "rows": [{"cells": _cells(node), "object": node} for node in nodes],
    }


def _cells(node: Json) -> list[str]:
    own, version = node["metadata"], node["status"]["nodeInfo"]["kubeletVersion"]
    roles = [key.removeprefix(_ROLE) for key in own.get("labels", ()) if key.startswith(_ROLE)]
    status = "Ready,SchedulingDisabled" if node["spec"].get("unschedulable") else "Ready"
    role = ",".join(sorted(roles)) or "<none>"
    return [own["name"], status, role, _age(own["creationTimestamp"]), version]


def _age(since: str) -> str:
    seconds = max(int((datetime.now(UTC) - datetime.fromisoformat(since)).total_seconds()), 0)
    units = (("d", 86400), ("h", 3600), ("m", 60))
    return next((f"{seconds // n}{unit}" for unit, n in units if seconds >= 2 * n), f"{seconds}s")
