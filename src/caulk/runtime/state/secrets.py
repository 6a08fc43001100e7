"""Hiding the Secrets that a pass has handled, and writing Secrets so that keys can be removed."""

import base64
import traceback
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import msgspec

from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.secrecy import SHORTEST, credentials, has_escapes, hide, spell

if TYPE_CHECKING:
    from caulk.kube.secret_search import Found


@dataclass(slots=True)
class SeenSecrets:
    """The Secrets that one pass has read or written, whose values are hidden in what it reports."""

    bodies: list[bytes] = field(default_factory=list, repr=False)
    """The Secrets as JSON. They are searched only when there is a text to hide values in."""
    public: set[str] = field(default_factory=set, repr=False)
    """The texts that the author has declared public with `reveal`."""
    _searched: int = 0
    """The number of bodies that have been searched to make `_found`."""
    _found: set["Found"] = field(default_factory=set, repr=False)
    _spelt: dict[tuple[bool, bool], set[str]] = field(default_factory=dict, repr=False)

    def __bool__(self) -> bool:
        return bool(self.bodies)

    def hide(self, text: str) -> str:
        """Hides credentials, and values that might be credentials, in a text for people to read."""
        return self._hide(text, only_certain=False)

    def hide_credentials(self, text: str) -> str:
        """Hides only certain credentials, for data that programs read and a guess would corrupt."""
        return self._hide(text, only_certain=True)

    def hide_in_reason(self, reason: str) -> str:
        """Replaces the whole reason if it holds a secret, since a reason must stay one word."""
        return reason if self.hide(reason) == reason else "Hidden"

    def reveal(self, value: str | bytes) -> None:
        if not isinstance(value, str | bytes):
            raise UsageError(f"reveal takes a str or bytes, not a {type(value).__name__}")
        text = value if isinstance(value, str) else value.decode(errors="replace")
        self.public.add(text)

    def copy(self) -> "SeenSecrets":
        return SeenSecrets([*self.bodies], {*self.public})

    def forget(self) -> None:
        for each in (self.bodies, self.public, self._found, self._spelt):
            each.clear()
        self._searched = 0

    def _hide(self, text: str, *, only_certain: bool) -> str:
        if not self.bodies or len(text) < SHORTEST:
            return text
        if new := self.bodies[self._searched :]:
            found = {each for body in {*new} for each in credentials(msgspec.json.decode(body))}
            self._searched += len(new)
            found -= self._found
            self._found |= found
            for way, spelt in self._spelt.items():
                spelt |= _spellings(found, *way)
        if (way := (only_certain, has_escapes(text))) not in self._spelt:
            self._spelt[way] = _spellings(self._found, *way)
        return hide(text, self._spelt[way], self.public)

    def traceback(self, error: BaseException) -> str:
        return self.hide("".join(traceback.format_exception(error)).rstrip())


def _spellings(found: set["Found"], only_certain: bool, escaped: bool) -> set[str]:
    return {*spell((each for each in found if each.certain or not only_certain), escaped=escaped)}


def encode_string_data(secret: Json) -> None:
    """Moves ``stringData`` into ``data``.

    The server never removes a key that was sent as ``stringData``, and never shows that field.
    """
    for name, value in (secret.pop("stringData", None) or {}).items():
        if not isinstance(value, str):
            raise UsageError(f"stringData.{name} must be a string, not a {type(value).__name__}")
        secret["data"] = {
            **(secret.get("data") or {}),
            name: base64.b64encode(value.encode()).decode(),
        }
