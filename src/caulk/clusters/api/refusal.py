"""Input that upstream's webhooks would have refused, or that asks for what is not built here."""

from collections.abc import Mapping

import caulk


class SpecRefusal(caulk.Fail):
    def __init__(self, path: str, why: str, *, reason: str = "Invalid") -> None:
        super().__init__(f"{path}: {why}", reason=reason)


def unsupported(path: str, feature: str) -> SpecRefusal:
    return SpecRefusal(path, f"caulk does not support {feature}", reason="NotSupported")


def refuse_any(path: str, fields: Mapping[str, tuple[object, str]]) -> None:
    """`fields` gives, for each one under `path`, its value and the feature that it asks for."""
    for name, (value, feature) in fields.items():
        if value:
            raise unsupported(f"{path}.{name}", feature)
