"""The Secrets that a pass handles: written so that keys can be removed, and never given away."""

import base64
import re
import traceback
from dataclasses import dataclass, field
from typing import Any

import msgspec

from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.secrecy import hide, spellings

_CREDENTIAL = re.compile(r"(?!.*public).*(pass|pwd|token|secret|key|cred|auth)", re.IGNORECASE)


@dataclass(slots=True)
class Secrets:
    bodies: list[bytes] = field(default_factory=list, repr=False)
    """Left as JSON until there is something to say, which in most passes is never."""
    _spellings: set[str] = field(default_factory=set, repr=False)
    _credentials: set[str] = field(default_factory=set, repr=False)

    def __bool__(self) -> bool:
        return bool(self.bodies or self._spellings)

    def hide(self, text: str) -> str:
        self._spell()
        return hide(text, self._spellings)

    def hide_credentials(self, value: Any) -> Any:
        """For JSON that programs read. A host or a user name in it may be in a Secret too."""
        self._spell()
        if isinstance(value, dict):
            return {key: self.hide_credentials(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.hide_credentials(item) for item in value]
        return hide(value, self._credentials) if isinstance(value, str) else value

    def copy(self) -> "Secrets":
        return Secrets([*self.bodies], {*self._spellings}, {*self._credentials})

    def forget(self) -> None:
        for each in (self.bodies, self._spellings, self._credentials):
            each.clear()

    def _spell(self) -> None:
        while self.bodies:
            secret = msgspec.json.decode(self.bodies.pop())
            self._spellings.update(spellings(secret))
            self._credentials.update(spellings(secret, keys=_CREDENTIAL))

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
