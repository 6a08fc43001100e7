"""One replica at a time, chosen through a Lease as client-go chooses, so the two can take turns.

Clocks are never compared between machines. A standby judges a Lease expired when it has not
changed for its duration, by the standby's own clock. The leader stops writing a shorter while
after it last *sent* a renewal that succeeded, so it has stopped before anybody else can start.
"""

import asyncio
import contextlib
import hashlib
import logging
import math
import random
import socket
import time
import uuid
from datetime import UTC, datetime
from urllib.parse import quote

import msgspec

from caulk.kube.api import rule
from caulk.kube.codec import Json
from caulk.kube.errors import Conflict, Error, Forbidden, NotFound
from caulk.kube.http.transport import Transport
from caulk.kube.kinds import LEASE
from caulk.kube.selectors import LabelSelector
from caulk.runtime.spec.rbac import LEASE_VERBS
from caulk.runtime.spec.settings import Settings

log = logging.getLogger("caulk")

RELEASE_LIMIT = 3.0
"""The seconds allowed for releasing the Lease.

They are what is left of a pod's 30 after the grace for passes and the writing of the last Events.
"""


class LeadershipLost(Error):
    """This replica could not renew its Lease in time, and another may have taken over."""


def lease_name(operator: str, settings: Settings) -> str:
    """Returns the name of the Lease, which differs for each shard unless the settings give one."""
    if settings.leader_election_id:
        return settings.leader_election_id
    selector = LabelSelector.of(settings.selector)
    if not selector and not settings.namespaces:
        return operator
    shard = f"{selector} {','.join(settings.namespaces)}"
    return f"{operator}-{hashlib.sha256(shard.encode()).hexdigest()[:8]}"


class Leadership:
    def __init__(self, transport: Transport, namespace: str, name: str, settings: Settings) -> None:
        self.name = name
        self.identity = f"{socket.gethostname()}_{uuid.uuid4()}"
        self._namespace = namespace
        self._transport = transport
        self._settings = settings
        self._leases = f"/apis/{LEASE.api_version}/namespaces/{quote(namespace, safe='')}/leases"
        self._path = f"{self._leases}/{quote(name, safe='')}"
        self._lease: Json | None = None
        self._changed_at = 0.0
        self._deadline: float | None = None
        self._last_error = ""

    @property
    def leading(self) -> bool:
        return self._deadline is not None and time.monotonic() < self._deadline

    def fence(self) -> None:
        """Raises before a write if leadership has been lost.

        A standby has started no pass, so its writes are not held back.
        """
        if self._deadline is not None and not self.leading:
            raise self._lost()

    async def acquire(self) -> None:
        log.info("Waiting to lead, through Lease %s", self.name)
        while not await self._attempt(self._settings.renew_deadline):
            expiry = self._expires_at() - time.monotonic()
            await asyncio.sleep(min(self._pause(), expiry) if expiry > 0 else self._pause())
        log.info("Leading as %s", self.identity)

    async def keep(self) -> None:
        """Renews the Lease until it is cancelled, or raises `LeadershipLost`."""
        began = time.monotonic()
        while self._deadline is not None and self.leading:
            # The pause is counted from the start of the last try, so a slow try is followed at
            # once.
            await asyncio.sleep(min(began + self._pause(), self._deadline) - time.monotonic())
            began = time.monotonic()
            if self.leading:
                # Two tries fit in the time left, in case one connection is dead.
                time_limit = min(
                    self._deadline - time.monotonic(), self._settings.renew_deadline / 2
                )
                await self._attempt(time_limit)
        raise self._lost()

    async def release(self) -> None:
        """Releases the Lease, so that a standby can take over at once.

        Every pass must have ended.
        """
        if not self.leading:
            return
        self._deadline = 0.0
        # If the Lease cannot be released, it expires instead.
        with contextlib.suppress(Error, TimeoutError):
            async with asyncio.timeout(RELEASE_LIMIT):
                while self._holder == self.identity:
                    try:
                        await self._write({"holderIdentity": "", "leaseDurationSeconds": 1})
                    except Conflict:
                        # A renewal that was cancelled in flight may have taken effect.
                        await self._read()

    async def _attempt(self, time_limit: float) -> bool:
        try:
            async with asyncio.timeout(time_limit):
                if self.leading:
                    with contextlib.suppress(Conflict, NotFound):
                        return await self._claim()
                await self._read()
                if self._holder in ("", self.identity) or time.monotonic() >= self._expires_at():
                    return await self._claim()
                if self.leading:
                    self._deadline, self._last_error = 0.0, f"{self._holder} holds it"
        except Conflict:
            pass  # Another replica was quicker.
        except (Error, TimeoutError) as error:
            complaint = str(error) or "the server, or a credential plugin, did not answer"
            if isinstance(error, Forbidden):
                complaint += (
                    f". Grant the rule {rule(LEASE_VERBS, LEASE, 'leases', self._namespace)}"
                )
            # A Lease that could never be read points to a mistake that waiting will not mend.
            if isinstance(error, (Forbidden, NotFound)) and not self._changed_at:
                raise Error(f"cannot claim Lease {self.name}: {complaint}") from None
            if complaint != self._last_error:
                log.warning("Cannot claim Lease %s: %s", self.name, complaint)
            self._last_error = complaint
        return False

    async def _claim(self) -> bool:
        began, now = time.monotonic(), f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"
        spec = {
            "holderIdentity": self.identity,
            "leaseDurationSeconds": math.ceil(self._settings.lease_duration),
            "renewTime": now,
        }
        if self._holder != self.identity:
            transitions = self._spec.get("leaseTransitions", 0) + 1 if self._lease else 0
            spec.update(acquireTime=now, leaseTransitions=transitions)
        await self._write(spec)
        # Leadership that has been lost is never regained.
        if self._deadline is None or self.leading:
            self._deadline, self._last_error = began + self._settings.renew_deadline, ""
        return True

    async def _read(self) -> None:
        try:
            self._observe((await self._transport.request("GET", self._path, fenced=False)).body)
        except NotFound:
            self._lease = None

    async def _write(self, changes: Json) -> None:
        lease = {**(self._lease or {"metadata": {"name": self.name}}), "spec": self._spec | changes}
        method, path = ("PUT", self._path) if self._lease else ("POST", self._leases)
        body = msgspec.json.encode(lease)
        self._observe((await self._transport.request(method, path, body=body, fenced=False)).body)

    def _observe(self, body: bytes) -> None:
        before, self._lease = self._spec, msgspec.json.decode(body)
        if self._spec != before:
            self._changed_at = time.monotonic()

    @property
    def _spec(self) -> Json:
        return dict((self._lease or {}).get("spec", {}))

    @property
    def _holder(self) -> str:
        return str(self._spec.get("holderIdentity") or "")

    def _expires_at(self) -> float:
        return self._changed_at + float(self._spec.get("leaseDurationSeconds") or 0)

    def _pause(self) -> float:
        return self._settings.retry_period * random.uniform(0.75, 1)

    def _lost(self) -> LeadershipLost:
        why = self._last_error or "the process was paused, or its event loop blocked"
        return LeadershipLost(f"lost Lease {self.name}, and so stopped: {why}")
