"""Proof of having read a pod."""

import json
import zlib
from typing import Any


def without_managed_fields(pod: Any) -> dict[str, Any]:
    metadata = {key: value for key, value in pod["metadata"].items() if key != "managedFields"}
    return {"metadata": metadata, "spec": pod["spec"], "status": pod["status"]}


def checksum(pod: Any) -> int:
    text = json.dumps(without_managed_fields(pod), sort_keys=True, separators=(",", ":"))
    return zlib.crc32(text.encode())


def view_checksum(pod: Any) -> int:
    """Covers the three fields that `caulk_view.py` reads."""
    status = pod["status"]
    return zlib.crc32((pod["spec"]["nodeName"] + status["phase"] + status["podIP"]).encode())
