"""What the operator asks of the API server, as the proxies see it."""

import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlencode

import msgspec

from caulk.kube.codec import Json
from caulk.sandbox.nodes.settling.snapshot import SURVEYED
from caulk.sandbox.proxy import Proxy, Request
from caulk.soak.report.model import quantity
from caulk.soak.signals.objects import ObjectTracker
from caulk.soak.signals.source import Blame, Nature, Reading, Replay, Signal, SignalSource

WATCHES = Signal("watches", "watches", "watches")
RETRIES = Signal("retries on vanished kinds", "watches", "requests", Nature.FLOW)
WRITES_TO_DELETED = Signal("writes to deleted objects", "endless-writes", "writes", Nature.FLOW)
WRITES = Signal("writes", "endless-writes", "writes", Nature.FLOW)
EVENTS = Signal("events", "endless-writes", "events", Nature.FLOW)
DISCOVERY = Signal("discovery", "discovery", "requests", Nature.UNEXPECTED_REQUESTS)

TRANSIENT_GROUP = "soak.caulk.dev"
"""The group of the CRDs that soak creates and deletes. Requests for them all count as one."""
LEADER = "control-plane.alpha.kubernetes.io/leader"

_REVIEWS = ("authentication.k8s.io", "authorization.k8s.io")
_ABANDONED = 10
"""A request that has no answer after this many seconds is taken to have been abandoned."""
_HELM_RELEASES = "owner=helm"
_BY_HELM = (
    "Helm's library reads discovery anew for each action, dry runs included, unless it is given "
    "`Capabilities`. Set those, or skip Helm while the chart and its values are unchanged."
)


def is_routine(request: Request) -> bool:
    """Whether a request is for leader election or authorization, which go on regardless of work."""
    return request.resource == "leases" or request.group in _REVIEWS or _writes_a_lock(request)


def _writes_a_lock(request: Request) -> bool:
    """Before Leases, client-go kept its leader in an annotation, and some operators still do."""
    return request.resource in ("configmaps", "endpoints") and LEADER.encode() in request.body


def is_work(request: Request) -> bool:
    return request.is_write and not is_routine(request) and request.resource != "events"


def signature(request: Request) -> str:
    """Names the sort of a request, such as ``patch widgets.example.com/status``."""
    if not request.resource:
        return f"{request.method} {request.path}"
    resource = "*" if request.group == TRANSIENT_GROUP else request.resource
    resource = f"{resource}.{request.group}".rstrip(".")
    return f"{request.verb} {resource}/{request.subresource}".rstrip("/")


def _target(request: Request) -> tuple[str, str, str]:
    return request.resource, request.namespace, request.name


def watch_url(request: Request) -> str:
    selectors = {k: v for k, v in request.query.items() if k.endswith("Selector") and v}
    return f"{request.path}?{urlencode(selectors, safe='/=,!()')}".rstrip("?")


class Traffic(SignalSource):
    """Drains the proxies' records as it goes, and keeps only counts."""

    def __init__(
        self, proxy: Proxy, objects: ObjectTracker, keep_secret: Callable[[Json], None]
    ) -> None:
        self.proxy = proxy
        self.remotes: list[Proxy] = []
        """The proxies of all remote clusters, including removed ones."""
        self.background: set[str] = set()
        """The signatures of requests that never stop, and so are no sign of work."""
        self.timers: set[str] = set()
        """The signatures of requests that come at rest, however seldom."""
        self.seen: Counter[str] = Counter()
        self.last_seen: dict[str, float] = {}
        self.reactions = 0
        """How many requests were neither routine nor background."""
        self.last_reaction = 0.0
        self.last_work = 0.0
        """When a reaction last came that was no timer's, no list or watch, and no Event."""
        self.longest_pause = 0.0
        """The most seconds that went before such a reaction, since `time_pauses`."""
        self.unretried: dict[tuple[str, str, str], Request] = {}
        """The requests that failed, by their objects, until the operator asks again."""
        self.object_requests = 0
        """How many requests were for one object, and not routine."""
        self.writes = 0
        """How many of those were writes, other than of Events."""
        self.named: dict[str, float] = {}
        """When a request first named each object."""
        self.leases: set[tuple[str, str]] = set()
        """The namespace and name of each Lease that the operator has written."""
        self.locks: set[tuple[str, str, str]] = set()
        """The resource, namespace and name of each other object in which it names its leader."""
        self.called: set[Proxy] = set()
        self._objects, self._keep_secret = objects, keep_secret
        self._pending: list[tuple[Request, bool]] = []
        self._counts = {each: Counter[str]() for each in _COUNTED}
        self._examples: dict[tuple[Signal, str], Request] = {}
        self._marked_discovery: Counter[str] = Counter()
        self._paused_since = 0.0
        self._workload_writes = 0
        self._uses_helm = False

    @property
    def workloads(self) -> object:
        """A value that changes when the operator writes a workload, or one of those changes."""
        entries = (entry for entry, _ in self._objects.live.values())
        return self._workload_writes, {(e.uid, e.version) for e in entries if e.kind in SURVEYED}

    @property
    def waiting(self) -> bool:
        """Whether the operator is waiting for an answer."""
        return any(self._is_reaction(request) and not request.fault for request, _ in self._pending)

    def is_routine(self, request: Request) -> bool:
        """As the function of this name, but it also knows the reads of a lock that is no Lease."""
        return is_routine(request) or _target(request) in self.locks

    def retry_due(self, within: float) -> bool:
        """Whether a request has failed in the last seconds, by no fault of the soak's making."""
        since = time.monotonic() - within
        return any(each.time > since and not each.fault for each in self.unretried.values())

    def time_pauses(self) -> None:
        self.longest_pause, self._paused_since = 0.0, time.monotonic()

    def discovery_bytes(self, key: str) -> int:
        """What a page of discovery has cost since `mark`."""
        fetched = self._counts[DISCOVERY][key] - self._marked_discovery[key]
        return fetched * self._examples[DISCOVERY, key].reply_size

    def latest_write(self, key: str) -> Request:
        return self._examples[WRITES, key]

    def collect(self) -> None:
        now = time.monotonic()
        for proxy in (self.proxy, *self.remotes):
            for request in proxy.requests:
                self._arrived(request, proxy)
            proxy.clear()
        pending, self._pending = self._pending, []
        for request, in_sandbox in pending:
            if self._is_reaction(request) and request.fault != "hold":
                self.last_reaction = now
                if self._is_for_a_change(request):
                    self.last_work = now
            if request.status is not None:
                self._note_outcome(request, request.status)
                self._count(request, in_sandbox)
            elif now - request.time < _ABANDONED:
                self._pending.append((request, in_sandbox))

    def forget_unanswered(self) -> None:
        """Stops waiting for answers, since the process that asked has been killed."""
        self.collect()
        self._pending.clear()

    def name_peer(self, peer: str) -> str:
        if self.proxy.url.endswith(f"//{peer}"):
            return "the API server"
        remote = any(each.url.endswith(f"//{peer}") for each in self.remotes)
        return "the API servers of removed clusters" if remote else peer

    async def count(self) -> Reading:
        self.collect()
        counts: Reading = {signal: dict(counts) for signal, counts in self._counts.items()}
        return counts | {WATCHES: Counter(key for key, _ in self._watches())}

    async def mark(self) -> None:
        self._marked_discovery = self._counts[DISCOVERY].copy()

    async def blame(self, signal: Signal, key: str, replay: Replay) -> Blame:
        if signal == WATCHES:
            watches = [request for each, request in self._watches() if each == key]
            age = time.monotonic() - min((each.time for each in watches), default=time.monotonic())
            urls = Counter(map(watch_url, watches)).most_common(3)
            evidence = [f"{count} open on {url}" for url, count in urls]
            return Blame(key, [*evidence, f"The oldest has been open for {age:.0f} s."])
        if signal == DISCOVERY:
            return self._blame_discovery(key)
        request = self._examples[signal, key]
        evidence = [f"The latest: {request.method} {request.path}, answered with {request.status}"]
        if signal == WRITES and request.verb in ("update", "patch", "apply"):
            fields = self._objects.changed_fields(
                request.group, request.resource, request.subresource
            )
            key += f", changing {', '.join(fields)}" if fields else ", changing nothing"
        return Blame(key, evidence)

    def _blame_discovery(self, key: str) -> Blame:
        fetched = self._counts[DISCOVERY] - self._marked_discovery
        cost = quantity(self.discovery_bytes(key), "bytes")
        evidence = [f"It was fetched {fetched.pop(key, 0):,} times, which took {cost}."]
        if fetched:
            rest = quantity(sum(map(self.discovery_bytes, fetched)), "bytes")
            evidence.append(
                f"With it came {fetched.total():,} requests for other pages of discovery, such as "
                f"{fetched.most_common(1)[0][0]}, which took {rest}."
            )
        by_helm = self._uses_helm and "/openapi/" not in key
        return Blame(key, evidence, excuse=_BY_HELM if by_helm else "")

    def _arrived(self, request: Request, proxy: Proxy) -> None:
        self._pending.append((request, proxy is self.proxy))
        self.called.add(proxy)
        if _writes_a_lock(request) and request.name:
            self.locks.add(_target(request))
        if request.resource == "leases" and request.is_write and request.name:
            self.leases.add((request.namespace, request.name))
        self.seen[signature(request)] += 1
        self.last_seen[signature(request)] = request.time
        self._uses_helm |= _HELM_RELEASES in request.query.get("labelSelector", "")
        self.reactions += self._is_reaction(request)
        if self._is_reaction(request) and self._is_for_a_change(request):
            self.longest_pause = max(self.longest_pause, request.time - self._paused_since)
            self._paused_since = request.time
        self.object_requests += not self.is_routine(request) and (
            request.is_write or request.verb == "get"
        )
        self.writes += is_work(request)
        if request.name and not self.is_routine(request):
            self.named.setdefault(request.name, request.time)
        # The body is read here, because the census never sees a Secret that was rejected.
        if request.resource == "secrets":
            with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
                self._keep_secret(msgspec.json.decode(request.body, type=dict))

    def _watches(self) -> list[tuple[str, Request]]:
        home = [(signature(each), each) for each in self.proxy.watches]
        away = [each for proxy in self.remotes for each in proxy.watches]
        return home + [(f"{signature(each)} in removed clusters", each) for each in away]

    def _is_reaction(self, request: Request) -> bool:
        lasting = request.verb == "watch" and request.status is not None
        return not (lasting or self.is_routine(request) or signature(request) in self.background)

    def _is_for_a_change(self, request: Request) -> bool:
        incidental = request.verb in ("list", "watch") or request.resource == "events"
        return not (incidental or signature(request) in self.timers)

    def _note_outcome(self, request: Request, status: int) -> None:
        if is_work(request) or (request.verb == "get" and not self.is_routine(request)):
            target = _target(request)
            if status >= 500 or status == 429:
                self.unretried[target] = request
            elif (failed := self.unretried.get(target)) and failed.is_write <= request.is_write:
                del self.unretried[target]
        if is_work(request) and status < 300:
            resource = self._objects.resource(request.group, request.resource)
            self._workload_writes += bool(resource and resource.kind in SURVEYED)

    def _count(self, request: Request, in_sandbox: bool) -> None:
        key = signature(request)
        if request.verb == "discovery":
            signal = DISCOVERY
        elif request.verb in ("list", "watch") and request.status == 404:
            signal, key = RETRIES, f"{key}, whose CRD is gone"
        elif is_work(request) and request.status == 404:
            signal, key = WRITES_TO_DELETED, f"{key} of deleted objects"
        elif is_work(request):
            signal = WRITES
            if in_sandbox and request.status == 201:
                made = f"{request.method} {request.path}"
                self._objects.creations[request.group, request.resource] = made
            self._objects.follow(request.group, request.resource)
        elif request.is_write and request.resource == "events":
            signal = EVENTS
        else:
            return
        self._counts[signal][key] += 1
        self._examples[signal, key] = request


_COUNTED = (RETRIES, WRITES_TO_DELETED, WRITES, EVENTS, DISCOVERY)
