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
    bodies: list[bytes] = field(default_factory=list)
    """Left as JSON until there is something to say, which in most passes is never."""

    def hide(self, text: str) -> str:
        return hide(text, (s for body in self.bodies for s in spellings(msgspec.json.decode(body))))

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
