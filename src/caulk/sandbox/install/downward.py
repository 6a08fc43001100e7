"""The downward API: what a container is told about its own pod."""

import json
import math
import os
import re

from caulk.formats.quantity import parse_quantity
from caulk.kube.codec import Json
from caulk.sandbox.loopback import HOST

_SUBSCRIPT = re.compile(r"metadata\.(labels|annotations)\['(.*)'\]")


def downward_value(pod: Json, container: Json, source: Json) -> str:
    """The value of a `fieldRef` or a `resourceFieldRef`, which the server has validated."""
    if "resourceFieldRef" in source:
        return _resource(pod, container, source["resourceFieldRef"])
    path = source["fieldRef"]["fieldPath"]
    if subscript := _SUBSCRIPT.fullmatch(path):
        return str(pod["metadata"].get(subscript[1], {}).get(subscript[2], ""))
    part, _, field = path.partition(".")
    if part == "status":  # These are the addresses of the pod and of its node.
        return HOST
    if field in ("labels", "annotations"):
        pairs = sorted(pod["metadata"].get(field, {}).items())
        return "\n".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in pairs)
    return str(pod[part].get(field, "default" if field == "serviceAccountName" else ""))


def _resource(pod: Json, container: Json, reference: Json) -> str:
    for each in (*pod["spec"]["containers"], *pod["spec"].get("initContainers", ())):
        if each["name"] == reference.get("containerName"):
            container = each
    bound, _, resource = reference["resource"].partition(".")
    amount = parse_quantity(container.get("resources", {}).get(bound, {}).get(resource, "0"))
    if not amount and bound == "limits":  # The limit is then what the node has.
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        amount += {"cpu": os.cpu_count() or 1, "memory": memory}.get(resource, 0)
    return str(math.ceil(amount / (parse_quantity(reference.get("divisor", "1")) or 1)))
