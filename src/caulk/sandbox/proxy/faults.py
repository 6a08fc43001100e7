"""Faults that apply to matching requests as they arrive."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from caulk.kube.errors import UsageError
from caulk.sandbox.proxy.activity import PATIENCE, ProxyActivity
from caulk.sandbox.proxy.matching import Criteria, Matcher
from caulk.sandbox.proxy.requests import Request


@dataclass(frozen=True)
class Reject:
    name = "reject"
    status: int
    retry_after: int | None


class Reset:
    name = "reset"


class LoseReply:
    name = "lose_reply"


class HoldRequest:
    name = "hold"


class HoldReply:
    name = "hold"


@dataclass(frozen=True)
class Delay:
    name = "delay_watches"
    seconds: float | None


Effect = Reject | Reset | LoseReply | HoldRequest | HoldReply | Delay


class Fault:
    """Affects matching requests, at most `times` times. Leaving a `with` block removes it."""

    def __init__(
        self, effect: Effect, matcher: Matcher, times: int | None, activity: ProxyActivity
    ) -> None:
        if times is not None and times < 1:
            raise UsageError(f"times= takes 1 or more, or None for no limit, not {times}")
        self._effect = effect
        self.hits = 0
        """How many requests it has affected so far, or for `delay_watches` how many events."""
        self._matcher = matcher
        self._times = times
        self._activity = activity
        self._removed = asyncio.Event()

    def __repr__(self) -> str:
        return f"{self._effect.name}({self._matcher})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.remove()

    def remove(self) -> None:
        """Ends the fault, and releases any requests or events that it holds back."""
        self._removed.set()

    async def hit(self, n: int = 1, *, timeout: float = PATIENCE) -> None:
        """Waits until the fault has had `n` hits in all."""
        await self._activity.until(
            lambda: self.hits >= n, timeout, lambda: f"{self} has {self.hits} of {n} hits"
        )


class ActiveFault(Fault):
    """The proxy's own side of a `Fault`, which is not public."""

    @property
    def effect(self) -> Effect:
        return self._effect

    async def until_removed(self, deadline: float | None = None) -> None:
        """Waits until the fault is removed, or the loop's clock reaches the deadline."""
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                await self._removed.wait()

    @property
    def armed(self) -> bool:
        return not self._removed.is_set() and (self._times is None or self.hits < self._times)

    def inject(self, request: Request, hits: int) -> bool:
        if not (self.armed and self._matcher(request)):
            return False
        self.hits += hits
        request.fault = self._effect.name
        self._activity.notify()
        return True


class Faults:
    def __init__(self, activity: ProxyActivity) -> None:
        self._activity = activity
        self._faults: list[ActiveFault] = []

    def add(self, effect: Effect, criteria: Criteria, times: int | None) -> Fault:
        fault = ActiveFault(effect, Matcher(criteria), times, self._activity)
        self._faults = [*(each for each in self._faults if each.armed), fault]
        return fault

    def inject(self, request: Request, *effects: type[Effect], hits: int = 1) -> ActiveFault | None:
        """Applies and returns the oldest fault that has one of these effects and matches."""
        for fault in self._faults:
            if isinstance(fault.effect, effects) and fault.inject(request, hits):
                return fault
        return None
