"""A token-bucket rate limiter."""

import asyncio
import time


class RateLimiter:
    """Lets `burst` callers pass at once, and after that `rate` callers each second."""

    __slots__ = ("_allowance", "_interval", "_paid_until")

    def __init__(self, rate: float, burst: int) -> None:
        self._interval = 1 / rate
        self._allowance = burst / rate
        self._paid_until = 0.0

    async def wait(self) -> None:
        now = time.monotonic()
        self._paid_until = max(self._paid_until, now) + self._interval
        if (delay := self._paid_until - now - self._allowance) > 0:
            await asyncio.sleep(delay)

    def refund(self) -> None:
        """Gives back the token that the last `wait` took."""
        self._paid_until -= self._interval
