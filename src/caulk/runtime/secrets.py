"""The Secrets that a pass handles: written so that keys can be removed, and never given away."""

import base64
import traceback
from dataclasses import dataclass, field

import msgspec

from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.secrecy import hide, spellings


@dataclass(slots=True)
class Secrets:
    bodies: list[bytes] = field(default_factory=list, repr=False)
    """Left as JSON until there is something to say, which in most passes is never."""
    _spellings: set[str] = field(default_factory=set, repr=False)

    def __bool__(self) -> bool:
        return bool(self.bodies or self._spellings)

    def hide(self, text: str) -> str:
        while self.bodies:
            self._spellings.update(spellings(msgspec.json.decode(self.bodies.pop())))
        return hide(text, self._spellings)

    def forget(self) -> None:
        self.bodies.clear()
        self._spellings.clear()

    def traceback(self, error: BaseException) -> str:
        return self.hide("".join(traceback.format_exception(error)).rstrip())


def encode_string_data(secret: Json) -> None:
    """The server never removes a key that came as ``stringData``, nor shows it as sent."""
    for name, value in (secret.pop("stringData", None) or {}).items():
        if not isinstance(value, str):
            raise UsageError(f"stringData.{name} must be a string, not a {type(value).__name__}")
        secret["data"] = {
            **(secret.get("data") or {}),
            name: base64.b64encode(value.encode()).decode(),
        }
