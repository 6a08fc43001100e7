"""Kubernetes Events, written in the background and within bounds.

They are core/v1 Events, which every operator's role grants, and are thinned as client-go thins
them: a repeat raises a count, many messages for one reason become one Event, and an object that
will not stop is rationed. When the server cannot keep up they are dropped, and no pass waits.
"""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field

from caulk.kube.api import Api
from caulk.kube.errors import ApiError, Error, NotFound
from caulk.kube.kinds import EVENT
from caulk.kube.timestamps import timestamp
from caulk.kube.wire import Key
from caulk.runtime.state.ownership import OwnerId

log = logging.getLogger("caulk")

QUEUED = 1000
"""Events are dropped while this many are waiting to be sent."""
REMEMBERED = 4096
"""The most objects whose recent Events are remembered."""
BURST = 25
REFILL = 300.0
"""An object may write `BURST` Events at once, and then one in this many seconds."""
SIMILAR = 10
SIMILAR_WITHIN = 600.0
"""`SIMILAR` messages with one reason within this many seconds are combined into one Event."""
LONGEST_MESSAGE = 1024


@dataclass(slots=True, eq=False)
class _Series:
    """The repeats of one message about one object, which share an Event."""

    about: OwnerId
    warning: bool
    reason: str
    message: str
    seen: float
    count: int = 0
    name: str = ""
    """The name of the series' Event, once that has been created."""


@dataclass(slots=True)
class _History:
    """The recent Events of one object, and how many more it may write."""

    refilled: float
    allowance: float = BURST
    series: dict[tuple[str, bool, str, str | None], _Series] = field(default_factory=dict)


class Recorder:
    def __init__(self, api: Api, clock: Callable[[], float] = time.monotonic) -> None:
        self._api = api
        self._clock = clock
        self._histories: OrderedDict[str, _History] = OrderedDict()
        self._unsent: dict[_Series, None] = {}
        self._added = asyncio.Event()
        self._sent = asyncio.Event()
        self._sent.set()
        self._last_error = 0

    @property
    def idle(self) -> bool:
        return self._sent.is_set()

    @property
    def remembered(self) -> int:
        return len(self._histories)

    def record(self, about: OwnerId, reason: str, message: str, *, warning: bool) -> None:
        now = self._clock()
        history = self._histories.pop(about.uid, None) or _History(now)
        self._histories[about.uid] = history
        if len(self._histories) > REMEMBERED:
            self._histories.popitem(last=False)
        series = _series_for(history, about, warning, reason, message, now)
        series.count += 1
        history.allowance = min(BURST, history.allowance + (now - history.refilled) / REFILL)
        history.refilled = now
        if series not in self._unsent and history.allowance >= 1 and len(self._unsent) < QUEUED:
            history.allowance -= 1
            self._unsent[series] = None
            self._sent.clear()
            self._added.set()

    def forget(self, uid: str) -> None:
        self._histories.pop(uid, None)

    async def flush(self) -> None:
        await self._sent.wait()

    async def run(self) -> None:
        while await self._added.wait():
            self._added.clear()
            while self._unsent:
                del self._unsent[series := next(iter(self._unsent))]
                try:
                    await self._send(series)
                except Error as error:
                    self._log_once(error)
                except Exception:
                    log.exception("Dropped an event")
            self._sent.set()

    async def _send(self, series: _Series) -> None:
        about, now = series.about, timestamp()
        namespace, manager = about.key.namespace or "default", about.operator
        latest = {"message": series.message, "count": series.count, "lastTimestamp": now}
        if series.name:
            try:
                await self._api.patch(EVENT, Key(namespace, series.name), latest, manager=manager)
            except NotFound:
                pass  # Events expire after an hour, so a new one is created below.
            else:
                return
        name = f"{about.key.name[:200].rstrip('.-')}.{time.time_ns():x}"
        event = {
            "metadata": {"name": name},
            "involvedObject": {
                "apiVersion": about.kind.api_version,
                "kind": about.kind.kind,
                "namespace": about.key.namespace,
                "name": about.key.name,
                "uid": about.uid,
            },
            "type": "Warning" if series.warning else "Normal",
            "reason": series.reason,
            "firstTimestamp": now,
            "source": {"component": f"{about.controller}-controller"},
            "reportingComponent": f"{about.controller}-controller",
            **latest,
        }
        await self._api.create(EVENT, namespace, event, manager=manager)
        series.name = name

    def _log_once(self, error: Error) -> None:
        status = error.status if isinstance(error, ApiError) else -1
        gone = isinstance(error, ApiError) and (
            status == 404 or error.caused_by("NamespaceTerminating")
        )
        if not gone and status != self._last_error:
            self._last_error = status
            log.warning("Dropped an event: %s", error)


def _series_for(
    history: _History, about: OwnerId, warning: bool, reason: str, message: str, now: float
) -> _Series:
    key: tuple[str, bool, str, str | None] = (about.controller, warning, reason, _cut(message))
    if key not in history.series:
        alike = [s for k, s in history.series.items() if k[:3] == key[:3]]
        recent = [series for series in alike if now - series.seen < SIMILAR_WITHIN]
        combined = history.series.get((*key[:3], None))
        if len(recent) >= SIMILAR - 1 or combined in recent:
            key, message = (*key[:3], None), f"(combined from similar events): {message}"
    series = history.series.pop(key, None) or _Series(about, warning, reason, "", now)
    series.message, series.seen = _cut(message), now
    history.series[key] = series
    if len(history.series) > BURST:
        del history.series[next(iter(history.series))]
    return series


def _cut(message: str) -> str:
    return message.encode(errors="replace")[:LONGEST_MESSAGE].decode(errors="ignore")
