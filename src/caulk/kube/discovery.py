"""API discovery, which finds the path at which a server serves each kind.

One aggregated listing is fetched on first use. A kind that it lacks is asked for in its own
group, which serves three cases at once: a CRD installed since, a server too old to aggregate,
and a broken group, whose 503 means "unknown" and must not be taken for "removed".
"""

import asyncio
import sys
import time
from dataclasses import dataclass
from urllib.parse import quote
from weakref import WeakValueDictionary

import msgspec

from caulk.kube.errors import ApiError, NotFound, UnknownKind, UsageError
from caulk.kube.http.rate_limiter import RateLimiter
from caulk.kube.http.transport import Transport
from caulk.kube.kinds import Kind, is_wildcard
from caulk.kube.wire import parse

AGGREGATED_TYPES = ",".join(
    f"application/json;g=apidiscovery.k8s.io;v={version};as=APIGroupDiscoveryList"
    for version in ("v2", "v2beta1")
)
"""Before Kubernetes 1.30 the same listing is called v2beta1."""
_AGGREGATED = f"{AGGREGATED_TYPES},application/json"
_ORDINARY = "-.0123456789abcdefghijklmnopqrstuvwxyz"
_BURST = 10
_INTERVAL = 1.0
"""After a burst of misses, the server is asked once in this many seconds."""


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Endpoint:
    """How a server serves one kind."""

    prefix: str
    plural: str
    namespaced: bool
    has_status: bool

    def path(self, namespace: str = "", name: str | None = None, subresource: str = "") -> str:
        path = self.prefix
        if namespace and self.namespaced:
            path += f"/namespaces/{_segment(namespace)}"
        path += f"/{self.plural}"
        if name is not None:
            if self.namespaced and not namespace:
                raise UsageError(f"{self.plural} are namespaced: give {name!r} a namespace")
            path += f"/{_segment(name)}"
        return f"{path}/{_segment(subresource)}" if subresource else path


_endpoints = WeakValueDictionary[tuple[str, str, bool, bool], Endpoint]()


def _shared(prefix: str, plural: str, namespaced: bool, has_status: bool) -> Endpoint:
    """Returns one shared `Endpoint` for equal values, since hundreds of clusters repeat them."""
    fields = prefix, plural, namespaced, has_status
    return _endpoints.get(fields) or _endpoints.setdefault(fields, Endpoint(*fields))


def _segment(name: str) -> str:
    # The server would read these as another path, however they were encoded.
    if not isinstance(name, str) or name in ("", ".", "..") or "/" in name or "%" in name:
        raise UsageError(f"{name!r} cannot be the name of an object or a namespace")
    return quote(name, safe="") if name.strip(_ORDINARY) else name


def _prefix(api_version: str) -> str:
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"


class _DiscoveryItem(msgspec.Struct):
    name: str = ""
    kind: str = ""
    subresource: str = ""
    namespaced: bool = False


class _Resource(msgspec.Struct, rename="camel"):
    resource: str
    response_kind: _DiscoveryItem | None = None
    scope: str = ""
    subresources: list[_DiscoveryItem] | None = None


class _Version(msgspec.Struct):
    version: str
    resources: list[_Resource] | None = None


class _Group(msgspec.Struct):
    metadata: _DiscoveryItem
    versions: list[_Version] | None = None


class _Groups(msgspec.Struct):
    items: list[_Group] | None = None


class _Resources(msgspec.Struct):
    resources: list[_DiscoveryItem] | None = None


_groups = msgspec.json.Decoder(_Groups)
_resources = msgspec.json.Decoder(_Resources)


class Discovery:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._served: dict[str, dict[str, Endpoint]] = {}
        self._listed = False
        self._asking = asyncio.Lock()
        self._last_asked = ("", 0.0)
        self._misses = RateLimiter(1 / _INTERVAL, _BURST)

    def known(self, kind: Kind) -> Endpoint | None:
        group = self._served.get(kind.api_version)
        return group.get(kind.kind) if group else None

    async def resolve(self, kind: Kind) -> Endpoint:
        """Looks up a kind. `UnknownKind` is always based on a request sent after this call."""
        if endpoint := self.known(kind):
            return endpoint
        if is_wildcard(kind):
            raise UsageError(f"{kind} is a wildcard, which can only be declared: use a real kind")
        called = time.monotonic()
        async with self._asking:
            if not self._listed:
                await self._list_all()
            api_version, asked = self._last_asked
            if not self.known(kind) and (api_version != kind.api_version or asked < called):
                await self._ask_about(kind)
        if endpoint := self.known(kind):
            return endpoint
        raise UnknownKind(self._explain(kind))

    async def load(self) -> None:
        """Fetches the aggregated listing now, so that a failure is not blamed on one kind."""
        async with self._asking:
            if not self._listed:
                await self._list_all()

    def forget(self, kind: Kind) -> None:
        """Drops a kind, so that it is looked up again. A deleted CRD may come back different."""
        self._served.get(kind.api_version, {}).pop(kind.kind, None)

    async def _list_all(self) -> None:
        for root in ("/api", "/apis"):
            reply = await self._transport.request("GET", root, accept=_AGGREGATED)
            if "as=APIGroupDiscoveryList" not in reply.content_type:
                break
            for group in parse(_groups, reply.body).items or ():
                for version in group.versions or ():
                    api_version = f"{group.metadata.name}/{version.version}".lstrip("/")
                    prefix = _prefix(api_version)
                    self._served[api_version] = {
                        sys.intern(each.response_kind.kind): _shared(
                            prefix,
                            each.resource,
                            each.scope == "Namespaced",
                            any(sub.subresource == "status" for sub in each.subresources or ()),
                        )
                        for each in version.resources or ()
                        if each.response_kind
                    }
        self._listed = True

    async def _ask_about(self, kind: Kind) -> None:
        """Lists a kind's group. Only lookups that find nothing count against the rate limit.

        A server without aggregated discovery needs one successful lookup for every group.
        """
        await self._misses.wait()
        await self._list_group(kind.api_version)
        if self.known(kind):
            self._misses.refund()

    async def _list_group(self, api_version: str) -> None:
        asked, prefix = time.monotonic(), _prefix(api_version)
        try:
            reply = await self._transport.request("GET", prefix)
        except NotFound:
            self._served.pop(api_version, None)
        except ApiError as error:
            error.message = f"the server cannot say what {api_version} holds: {error.message}"
            raise
        else:
            resources = parse(_resources, reply.body).resources or ()
            names = {each.name for each in resources}
            self._served[api_version] = {
                each.kind: Endpoint(
                    prefix, each.name, each.namespaced, f"{each.name}/status" in names
                )
                for each in resources
                if "/" not in each.name
            }
        self._last_asked = (api_version, asked)

    def _explain(self, kind: Kind) -> str:
        if others := [version for version, kinds in self._served.items() if kind.kind in kinds]:
            return f"the server does not serve {kind}; it has {kind.kind} in {', '.join(others)}"
        return f"the server does not serve {kind}: check the name, or install its CRD"
