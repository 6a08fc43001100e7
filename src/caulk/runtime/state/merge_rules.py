"""How each kind of child merges in an apply, kept so that its schema is fetched only once."""

import asyncio
import logging
import math
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec

from caulk.kube.errors import Error
from caulk.kube.kinds import Kind

log = logging.getLogger("caulk")

FETCH_TIMEOUT = 10.0
RETRY_AFTER = 60.0
"""Seconds for which a kind goes without rules after its schema could not be fetched."""


class MergeRules(msgspec.Struct, eq=False):
    """The little of a value's schema that decides which fields an apply of it owns."""

    fields: "dict[str, MergeRules]" = {}
    """The rules of the fields that the schema names."""
    others: "MergeRules | None" = None
    """The rules of a list's items, or of a map's other values. `None` means these same rules."""
    keys: dict[str, Any] | None = None
    """As in `MergeSchema.keys`."""
    defaults: dict[str, str] = {}
    """Fields that the server is known to add to this value, if it lacks them."""
    is_atomic_map: bool = False
    is_guess: bool = False
    """Whether no schema was read, so that every field counts as named and no list is understood."""


class KnownMergeRules:
    """One controller's rules, for each kind of child that has needed them.

    All clusters share them, since a fleet would otherwise fetch megabytes from each. Rules that do
    not suit a cluster give other fields than its server has recorded, which only costs an apply.
    """

    def __init__(self) -> None:
        self._rules: dict[Kind, MergeRules] = {}
        self._tried_at: dict[Kind, float] = {}
        self._fetching = defaultdict[Kind, asyncio.Lock](asyncio.Lock)

    def __len__(self) -> int:
        return len(self._rules)

    async def get(
        self, kind: Kind, fetch: Callable[[], Awaitable[MergeRules | None]]
    ) -> MergeRules | None:
        async with self._fetching[kind]:
            tried_at = self._tried_at.get(kind, -math.inf)
            if kind not in self._rules and time.monotonic() - tried_at >= RETRY_AFTER:
                try:
                    async with asyncio.timeout(FETCH_TIMEOUT):
                        if rules := await fetch():
                            self._rules[kind] = rules
                except (Error, TimeoutError, KeyError, RecursionError) as error:
                    log.debug("Cannot read the schema of %s: %r", kind, error)
                finally:  # The pass's own time-out may have ended the attempt.
                    self._tried_at[kind] = time.monotonic()
        return self._rules.get(kind)
