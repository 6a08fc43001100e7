"""How a fault chooses the requests that it affects."""

import re
from collections.abc import Callable
from typing import TypedDict

from caulk.kube.errors import UsageError
from caulk.sandbox.proxy.requests import VERBS, Request


class Criteria(TypedDict, total=False):
    """A request must meet all that are given. `subresource=""` means the object itself."""

    verb: str | tuple[str, ...] | None
    """A request may have any of these verbs. "write" stands for every request that `is_write`."""
    resource: str | None
    subresource: str | None
    name: str | None
    namespace: str | None
    where: Callable[[Request], object] | None


class Matcher:
    """Refuses misspelt criteria, with which a test would pass without meeting its fault."""

    def __init__(self, criteria: Criteria) -> None:
        verb = criteria.get("verb") or ()
        self._verbs = {verb} if isinstance(verb, str) else set(verb)
        self._where = criteria.get("where")
        self._given = {key: value for key, value in criteria.items() if value is not None}
        self._parts = {k: v for k, v in self._given.items() if k not in ("verb", "where")}
        _refuse_unknown("criterion", set(criteria), set(Criteria.__annotations__))
        _refuse_unknown("verb", self._verbs, {*VERBS, "write"})
        if (resource := criteria.get("resource")) and not re.fullmatch("[a-z0-9-]+", resource):
            raise UsageError(f"resource= takes a bare plural such as 'pods', not {resource!r}")

    def __call__(self, request: Request) -> bool:
        return (
            self._has_verb(request)
            and all(getattr(request, part) == value for part, value in self._parts.items())
            and (self._where is None or bool(self._where(request)))
        )

    def __str__(self) -> str:
        return ", ".join(f"{key}={value!r}" for key, value in self._given.items())

    def _has_verb(self, request: Request) -> bool:
        verbs = self._verbs
        return not verbs or request.verb in verbs or ("write" in verbs and request.is_write)


def _refuse_unknown(what: str, given: set[str], known: set[str]) -> None:
    if unknown := given - known:
        raise UsageError(f"unknown {what} {min(unknown)!r}: use {', '.join(sorted(known))}")
