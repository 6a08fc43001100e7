"""The work on a Secret that a controller's passes share: decoding it, and finding its credentials.

Searching a large Secret takes milliseconds, and its rotation may wake thousands of objects. The
results hold credentials, so they are kept only while a pass uses them, and for a few passes after
that. A controller that has no pass to run keeps none.
"""

from bisect import bisect_right
from collections import deque
from collections.abc import Collection, MutableMapping
from copy import deepcopy
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import msgspec

from caulk.kube.codec import decode
from caulk.kube.kinds import KindLike
from caulk.kube.secrecy import SecretValue, credentials_of, spell, values_of

RECENT_PASSES = 8
"""A result is dropped once this many passes in a row have ended without having used it."""
LARGE = 32 * 1024
"""A Secret of fewer bytes is decoded by each pass that reads it."""

_BYTES_A_FIELD = 2048
"""Copying one field takes about as long as decoding this many bytes."""


class Need(NamedTuple):
    """Which spellings a text must be searched for."""

    longest: int
    only_certain: bool
    escaped: bool


class SearchedValue:
    """The credentials in one value of a Secret."""

    __slots__ = ("__weakref__", "_found", "_spelt")

    def __init__(self, value: SecretValue) -> None:
        self._found = tuple(credentials_of(value))
        self._spelt: dict[tuple[bool, bool], list[str]] = {}

    def spellings(self, need: Need) -> list[str]:
        longest, only_certain, escaped = need
        if (spelt := self._spelt.get((only_certain, escaped))) is None:
            found = (each for each in self._found if each.certain or not only_certain)
            spelt = sorted({*spell(found, escaped=escaped)}, key=len)
            self._spelt[only_certain, escaped] = spelt
        return spelt[: bisect_right(spelt, longest, key=len)]


class SharedSecret:
    """One version of a Secret. Each result is worked out when it is first needed."""

    __slots__ = ("__weakref__", "_body", "_decoded", "_known_values", "_values")

    def __init__(
        self, body: bytes, known_values: MutableMapping[SecretValue, SearchedValue]
    ) -> None:
        self._body = body
        self._known_values = known_values
        self._values: list[SearchedValue] | None = None
        self._decoded: dict[KindLike, Any] = {}

    @property
    def values(self) -> list[SearchedValue]:
        """A value that another Secret also has, as a copy does, is not searched again."""
        if self._values is None:
            known = self._known_values
            self._values = [
                known.get(each) or known.setdefault(each, SearchedValue(each))
                for each in values_of(msgspec.json.decode(self._body))
            ]
        return self._values

    def decode(self, model: KindLike) -> Any:
        """Returns the caller's own copy, whose long strings are shared if that is quicker."""
        if model not in self._decoded:
            obj = decode(model, self._body)
            # Copying a Struct would run its __post_init__ a second time.
            is_struct = isinstance(obj, msgspec.Struct)
            if is_struct or self._body.count(b'":') * _BYTES_A_FIELD > len(self._body):
                self._decoded[model] = None
                return obj
            self._decoded[model] = obj
        first = self._decoded[model]
        return decode(model, self._body) if first is None else deepcopy(first)


class SharedSecrets:
    def __init__(self) -> None:
        self._secrets = WeakValueDictionary[bytes, SharedSecret]()
        self._values = WeakValueDictionary[SecretValue, SearchedValue]()
        self._recent = deque[Collection[SharedSecret]](maxlen=RECENT_PASSES)

    def __len__(self) -> int:
        return len(self._secrets)

    def get(self, body: bytes) -> SharedSecret:
        # The key is replaced, because the very same bytes are found without being compared.
        secret = self._secrets.pop(body, None) or SharedSecret(body, self._values)
        self._secrets[body] = secret
        return secret

    def keep_for_next_passes(self, used: Collection[SharedSecret]) -> None:
        self._recent.append(used)

    def release(self) -> None:
        """Drops the results that no pass is using."""
        self._recent.clear()
