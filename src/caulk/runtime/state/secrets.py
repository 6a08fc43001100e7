"""Hiding the Secrets that a pass has handled, and writing Secrets so that keys can be removed."""

import base64
import traceback
from dataclasses import dataclass, field
from typing import Any

from caulk.kube.codec import Json, decode
from caulk.kube.errors import UsageError
from caulk.kube.kinds import KindLike
from caulk.kube.secrecy import SHORTEST, has_escapes, hide
from caulk.runtime.state.shared_secrets import LARGE, Need, SharedSecret, SharedSecrets


@dataclass(slots=True)
class SeenSecrets:
    """The Secrets that one pass has read or written, whose values are hidden in what it reports."""

    bodies: list[bytes] = field(default_factory=list, repr=False)
    """The Secrets as JSON. They are searched only when there is a text to hide values in."""
    public: set[str] = field(default_factory=set, repr=False)
    """The texts that the author has declared public with `reveal`."""
    shared: SharedSecrets | None = field(default=None, repr=False)
    """What the controller's passes share, if this belongs to one of them."""
    _used: set[SharedSecret] = field(default_factory=set, repr=False)
    _spelt: dict[Need, tuple[int, set[str]]] = field(default_factory=dict, repr=False)
    """For each sort of text, the number of `bodies` that have been spelt, and their spellings."""

    def __bool__(self) -> bool:
        return bool(self.bodies)

    def read(self, model: KindLike, body: bytes) -> Any:
        """Decodes a Secret, whose values are hidden from then on."""
        self.bodies.append(body)
        return decode(model, body) if len(body) < LARGE else self._use(body).decode(model)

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
        if self.shared is not None:
            self.shared.keep_for_next_passes(self._used)
        self.shared, self._used = None, set()
        for each in (self.bodies, self.public, self._spelt):
            each.clear()

    def _hide(self, text: str, *, only_certain: bool) -> str:
        if not self.bodies or len(text) < SHORTEST:
            return text
        # The length is rounded up, so that texts of about the same length share their spellings.
        need = Need(1 << len(text).bit_length(), only_certain, has_escapes(text))
        covered, spellings = self._spelt.get(need) or (0, set())
        if new := self.bodies[covered:]:
            for value in {value for body in new for value in self._use(body).values}:
                spellings.update(value.spellings(need))
            self._spelt[need] = covered + len(new), spellings
        return hide(text, spellings, self.public)

    def _use(self, body: bytes) -> SharedSecret:
        if self.shared is None:
            self.shared = SharedSecrets()
        self._used.add(secret := self.shared.get(body))
        return secret

    def traceback(self, error: BaseException) -> str:
        return self.hide("".join(traceback.format_exception(error)).rstrip())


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
