"""The values that the provider has filled into a spec, from references or by late initialization.

Another writer may take one back, as Crossplane does whenever it applies a list that holds one. To
fill it in again would start a loop. So each value is written once, and after that only used.
"""

import hashlib
from typing import Any

import msgspec

from caulk.kube.codec import Json

TAKEN_BACK = ""


class Resolution(msgspec.Struct, omit_defaults=True):
    """What one reference gave. It does not say where in a list, since items may move."""

    path: str
    names: list[str]
    value: str | list[str]
    selector: str = ""
    """The `digest` of the selector, if there is one."""


class Filled(msgspec.Struct, omit_defaults=True):
    references: list[Resolution] = []
    late: dict[str, str] = {}
    """For each late-initialized field, the `digest` of its value, or `TAKEN_BACK`."""


def digest(value: Any) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:16]


def unclaimed_late_fields(filled: Filled, parameters: Json) -> dict[str, str]:
    """Brings `Filled.late` up to date. A field that the user has since edited is the user's."""
    now = {key: parameters.get(key) for key in filled.late}
    return {
        key: TAKEN_BACK if value is None else filled.late[key]
        for key, value in now.items()
        if value is None or digest(value) == filled.late[key]
    }
