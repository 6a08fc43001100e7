"""The Secrets that a pass handles: written so that keys can be removed, and never given away."""

import base64
import re
import traceback
from dataclasses import dataclass, field
from typing import Any

import msgspec

from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.secrecy import SHORTEST, has_escapes, hide, spellings

_CREDENTIAL = re.compile(r"(?!.*public).*(pass|pwd|token|secret|key|cred|auth)", re.IGNORECASE)


@dataclass(slots=True)
class _Spelt:
    spellings: set[str] = field(default_factory=set, repr=False)
    bodies: int = 0
    """How many of them it covers."""


@dataclass(slots=True)
class Secrets:
    bodies: list[bytes] = field(default_factory=list, repr=False)
    """Left as JSON until there is something to say, and then spelt only as that text needs."""
    _spelt: dict[tuple[object, bool], _Spelt] = field(default_factory=dict, repr=False)

    def __bool__(self) -> bool:
        return bool(self.bodies)

    def hide(self, text: str) -> str:
        return self._hide(text, None)

    def hide_credentials(self, value: Any) -> Any:
        """For JSON that programs read. A host or a user name in it may be in a Secret too."""
        if isinstance(value, dict):
            return {key: self.hide_credentials(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.hide_credentials(item) for item in value]
        return self._hide(value, _CREDENTIAL) if isinstance(value, str) else value

    def copy(self) -> "Secrets":
        return Secrets([*self.bodies])

    def forget(self) -> None:
        self.bodies.clear()
        self._spelt.clear()

    def _hide(self, text: str, keys: re.Pattern[str] | None) -> str:
        if not self.bodies or len(text) < SHORTEST:
            return text
        escaped = has_escapes(text)
        spelt = self._spelt.setdefault((keys, escaped), _Spelt())
        for body in {*self.bodies[spelt.bodies :]}:
            spelt.spellings.update(spellings(msgspec.json.decode(body), keys, escaped=escaped))
        spelt.bodies = len(self.bodies)
        return hide(text, spelt.spellings)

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
