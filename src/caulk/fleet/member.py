"""One cluster's life in the fleet. A single task owns each of its connections in turn.

::

    ──▶ CONNECTING ── probed and listed ──▶ CONNECTED ──▶ (new credentials are swapped in)
         ▲  ▲  │ any failure                  │  │
         │  │  ▼                              │  │ a new address or authority; a 401
         │  DOWN ◀── failed probes; garbage ──┘  │
         └───────────────────────────────────────┘

DOWN is left after a pause, or at once when the kubeconfig changes.
"""

import asyncio
import dataclasses
import logging
import time
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from typing import Protocol

from caulk.fleet.cluster import Cluster, key_of
from caulk.fleet.connection import ClusterConnection, connect
from caulk.fleet.health import Health, Probes
from caulk.fleet.hosting import Host
from caulk.fleet.kubeconfigs import INVALID, MISSING, Login, Unavailable, same_route
from caulk.kube.backoff import Backoff, spread
from caulk.kube.errors import ConfigError, Error, Garbled, Unauthorized
from caulk.kube.limits import Limits
from caulk.kube.login.config import Config
from caulk.kube.wire import Key
from caulk.runtime.library import ControllerSpec, HomeCluster

log = logging.getLogger("caulk.fleet")

CONNECTING = Unavailable("Connecting", "it is being connected")
JITTER = 0.2
CONNECT_SPACING = 0.005
"""The seconds between any two attempts to connect, across the whole fleet."""
_REASONS = {ConfigError: INVALID, Unauthorized: "Unauthorized", Garbled: "BadReply"}
_DISCONNECT_AT_ONCE = tuple(_REASONS)


class FleetView(Protocol):
    """What a member needs of the fleet that it belongs to."""

    home: HomeCluster
    probes: Probes
    limits: Limits
    host: Host | None
    connect_lock: asyncio.Lock

    def notify(self, key: Key) -> None: ...

    def trim_soon(self) -> None: ...

    def count_abandoned(self, cluster: str) -> None: ...


class Member:
    def __init__(self, fleet: FleetView, cluster: Cluster, login: Login) -> None:
        self.cluster = cluster
        self.changed = time.monotonic()
        """The time of the last change to anything that a pass can learn about the cluster."""
        self.connection: ClusterConnection | None = None
        self.unavailable: Unavailable | None = (
            login if isinstance(login, Unavailable) else CONNECTING
        )
        """Why the cluster cannot be used.

        It is `None` exactly while passes can use `connection`.
        """
        self.failures = 0
        self.probes = {"success": 0, "error": 0}
        self.last_probe: float | None = None
        self._last_success: float | None = None
        self._last_failure = ""
        self._fleet = fleet
        self._login = login
        self._interrupted = asyncio.Event()
        self._grace: asyncio.TimerHandle | None = None
        self._healthy: bool | None = None
        self._host: Host | None = None
        """Set if the operator runs in this cluster, and reaches it at the in-cluster address."""
        self._tls: object = None
        """The TLS context is kept between connections, so that it is not loaded again."""
        self._ended = False
        self._connected_by: Config | None = None
        """The kubeconfig of the last connection that was fully made."""
        self._owners: dict[ControllerSpec, set[tuple[Key, str]]] = {}
        """The owners that had children there when it closed. This is empty while connected."""

    @property
    def is_down_for_good(self) -> bool:
        """Whether the cluster is being deleted and does not answer, so it may never come back."""
        return self.cluster.deleting and self.unavailable not in (None, CONNECTING)

    @property
    def is_degraded(self) -> bool:
        """Whether the cluster is connected but unhealthy, so that a pass may have avoided it."""
        return self.unavailable is None and (self.failures > 0 or not self._healthy)

    @property
    def health(self) -> Health:
        healthy, unavailable = self._healthy, self.unavailable
        if healthy is None and unavailable not in (None, CONNECTING):
            healthy = False
        reason, message = unavailable or (
            ("ProbeSucceeded", "") if healthy else ("ProbeFailed", self._last_failure)
        )
        return Health(
            healthy=healthy,
            reason=reason,
            message=message,
            connected=unavailable is None,
            failures=self.failures,
            last_probe=_moment(self.last_probe),
            last_success=_moment(self._last_success),
        )

    def update(self, cluster: Cluster, login: Login) -> None:
        if cluster != self.cluster:
            self.cluster, self.changed = cluster, time.monotonic()
        # A cluster's Secret may go before the cluster does, while there is still work to do there.
        secret_went_first = (
            cluster.deleting and isinstance(login, Unavailable) and login.reason == MISSING
        )
        if secret_went_first or login == self._login:
            return
        old, self._login = self._login, login
        if self.unavailable is None and same_route(old, login):
            assert self.connection and isinstance(login, Config)
            self.connection.cache.api.transport.log_in(self._route(login))
        else:
            self._host = None
            self._interrupt(login if isinstance(login, Unavailable) else CONNECTING)

    def mark_deleting(self) -> None:
        self.update(dataclasses.replace(self.cluster, deleting=True), self._login)

    def end(self) -> None:
        self._ended = True
        self._interrupt(Unavailable("Removed", "it has left the fleet"))
        if self._grace:
            self._grace.cancel()
            self._grace = None

    async def run(self) -> None:
        """Keeps the cluster connected until `end`.

        Nothing that the cluster does makes this raise.
        """
        longest = self._fleet.probes.retry
        backoff, attempts = Backoff(longest / 30, longest), 0
        while not self._ended:
            self._interrupted.clear()
            if isinstance(self._login, Unavailable):
                self._tls = None
                await self._interrupted.wait()
                continue
            began = time.monotonic()
            failure = await self._stay_connected(self._route(self._login))
            if self._interrupted.is_set() or time.monotonic() - began > longest:
                attempts = 0
            if failure and not self._interrupted.is_set():
                self._set_availability(failure)
                attempts += 1
                with suppress(TimeoutError):
                    async with asyncio.timeout(backoff.jittered(attempts)):
                        await self._interrupted.wait()

    def _route(self, config: Config) -> Config:
        return self._host.reroute(config) if self._host else config

    async def _stay_connected(self, config: Config) -> Unavailable | None:
        """Connects, and keeps the connection until it fails or is interrupted.

        Returns the failure, if the next attempt should back off.
        """
        fleet, key = self._fleet, key_of(self.cluster)
        await self._await_turn()
        if self._interrupted.is_set():
            return None
        try:
            async with connect(fleet.home, key, config, fleet.limits) as made:
                self.connection, self._tls = made, None
                made.spawn(self._keep_probing(made), f"probe {key}")
                try:
                    await self._interrupted.wait()
                finally:
                    was_up, self._tls = self.unavailable is None, made.cache.api.transport.tls
                    self._detach(CONNECTING if was_up else None)
        except Exception as error:
            failure, self._host = self._reason_for(error), None
            if self.connection is not None and was_up:
                return None if failure.reason == "Unauthorized" else failure
            self._record_probe(failure.message)
            return failure
        finally:
            self.connection = None
            fleet.trim_soon()
        return None

    async def _await_turn(self) -> None:
        """Spaces out attempts to connect, because many handshakes at once would time out.

        A busy loop makes the pause longer. The lock is released before the attempt begins, so a
        dead cluster delays no other.
        """
        async with self._fleet.connect_lock:
            if not self._interrupted.is_set():
                await asyncio.sleep(CONNECT_SPACING)

    async def _keep_probing(self, connection: ClusterConnection) -> None:
        probes = self._fleet.probes
        await connection.probe(probes.timeout)
        if await self._switch_to_in_cluster_address(connection):
            return
        connection.spawn(self._sync(connection), f"connect {self.cluster}")
        while True:
            await asyncio.sleep(spread(probes.interval, JITTER))
            try:
                connection.check_watches()
                await connection.probe(probes.timeout)
            except Error as error:
                if self.unavailable:
                    raise
                self._record_probe(str(error))
                if isinstance(error, _DISCONNECT_AT_ONCE) or self.failures >= probes.failures:
                    raise
            else:
                if self.unavailable is None:
                    self._record_probe(None)

    async def _switch_to_in_cluster_address(self, connection: ClusterConnection) -> bool:
        """Reconnects at the in-cluster address, if the operator's Pod runs in this cluster."""
        fleet, transport = self._fleet, connection.cache.api.transport
        if self._host or not (host := fleet.host):
            return False
        if not await host.is_reached_by(transport, fleet.limits, fleet.home.operator):
            return False
        log.info("Cluster %s hosts this operator, and is reached at %s", self.cluster, host.server)
        self._host = host
        self._interrupt(CONNECTING)
        return True

    async def _sync(self, connection: ClusterConnection) -> None:
        await connection.sync()
        self._report_left_behind(connection)
        self._record_probe(None)
        self._set_availability(None)
        connection.wake_unrecorded_owners()
        connection.wake_all_named()

    def _report_left_behind(self, connection: ClusterConnection) -> None:
        """Reports the children that are missing after the cluster's address has changed.

        A cluster has no identity that every account may read, so only its children can show whether
        the new address leads to the same cluster.
        """
        before, owners, self._owners = self._connected_by, self._owners, {}
        self._connected_by = self._login if isinstance(self._login, Config) else None
        if before is not None and not same_route(before, self._login):
            for controller, remote in connection.remotes.items():
                for _ in range(
                    remote.report_left_behind(owners.get(controller, set()), before.server)
                ):
                    self._fleet.count_abandoned(remote.name)

    def _interrupt(self, unavailable: Unavailable) -> None:
        self._interrupted.set()
        self._detach(unavailable)

    def _detach(self, unavailable: Unavailable | None) -> None:
        if self.connection:
            # Wake the objects that depend on this cluster. Their passes will ask for it, which
            # subscribes them to its return.
            if self.unavailable is None:
                self.connection.wake_all_named()
                remotes = self.connection.remotes.items()
                self._owners = {controller: remote.own_owners() for controller, remote in remotes}
            self.connection.close()
        if unavailable:
            self._set_availability(unavailable)

    def _set_availability(self, unavailable: Unavailable | None) -> None:
        if unavailable == self.unavailable:
            return
        self.unavailable = unavailable
        if unavailable is None:
            log.info("Cluster %s is connected", self.cluster)
        elif unavailable is not CONNECTING and not self._ended:
            level = logging.INFO if unavailable.reason == MISSING else logging.WARNING
            log.log(level, "Cluster %s is down: %s", self.cluster, unavailable.message)
        self._notify()

    def _record_probe(self, failure: str | None) -> None:
        """Records one probe."""
        self.last_probe = time.time()
        self.probes["success" if failure is None else "error"] += 1
        if failure is not None:
            self.failures, self._last_failure = self.failures + 1, failure
            return
        recovered = self.failures or not self._healthy
        self.failures, self._last_success, self._healthy = 0, self.last_probe, True
        if self._grace:
            self._grace.cancel()
        self._grace = asyncio.get_running_loop().call_later(
            self._fleet.probes.grace, self._end_grace
        )
        if recovered:
            self._notify()

    def _end_grace(self) -> None:
        self._healthy, self._grace = False, None
        self._notify()

    def _notify(self) -> None:
        self.changed = time.monotonic()
        if not self._ended:
            self._fleet.notify(key_of(self.cluster))

    def _reason_for(self, error: BaseException) -> Unavailable:
        """Turns an error into the reason why the cluster is down.

        It also clears the error's frames, which would keep the connection alive until a full
        garbage collection.
        """
        traceback.clear_frames(error.__traceback__)
        if isinstance(error, BaseExceptionGroup):
            first, *_ = map(self._reason_for, error.exceptions)
            return first
        if isinstance(error, Error):
            return Unavailable.of(_REASONS.get(type(error), "Unreachable"), error)
        log.error("Cluster %s failed unexpectedly", self.cluster, exc_info=error)
        return Unavailable.of("BadReply", f"{type(error).__name__}: {error}")


def _moment(timestamp: float | None) -> datetime | None:
    return None if timestamp is None else datetime.fromtimestamp(timestamp, UTC)
