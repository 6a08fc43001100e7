"""A count of every object on a server, and the difference between two such counts."""

import asyncio
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec

from caulk.kube.client import Client, api_of
from caulk.kube.errors import ApiError, NotFound, Unreachable
from caulk.kube.kinds import Kind
from caulk.kube.paging import PageSize

_PAGE = 500
_AT_ONCE = 8
_ALIASES = {("events.k8s.io", "events"), ("", "componentstatuses")}
"""These are not counted: the first repeats the core Events, and the second is never stored."""


@dataclass(frozen=True, slots=True)
class ListableResource:
    """A kind that can be listed, in the version that its server prefers."""

    kind: Kind
    plural: str
    namespaced: bool

    def path(self, namespace: str = "", name: str = "") -> str:
        root = "apis" if self.kind.group else "api"
        scope = f"/namespaces/{namespace}" if namespace and self.namespaced else ""
        return f"/{root}/{self.kind.api_version}{scope}/{self.plural}/{name}".rstrip("/")


@dataclass(frozen=True, slots=True)
class CensusEntry:
    """What a census keeps of one object. That is never its content, which may be secret."""

    kind: Kind
    namespace: str
    name: str
    uid: str
    version: str
    owners: tuple[str, ...]
    """The UIDs in its owner references."""
    labels: dict[str, str] = field(hash=False)
    finalizers: tuple[str, ...]
    deleted_at: str | None
    """The object's ``deletionTimestamp``."""
    size: int
    """The object's size in bytes of compact JSON, including ``managedFields``."""

    def __str__(self) -> str:
        return f"{self.kind.kind} {self.namespace}{'/' if self.namespace else ''}{self.name}"

    @classmethod
    def of(cls, kind: Kind, obj: dict[str, Any]) -> "CensusEntry":
        metadata = obj["metadata"]
        return cls(
            kind=kind,
            namespace=metadata.get("namespace", ""),
            name=metadata["name"],
            uid=metadata["uid"],
            version=metadata["resourceVersion"],
            owners=tuple(owner["uid"] for owner in metadata.get("ownerReferences", ())),
            labels=metadata.get("labels", {}),
            finalizers=tuple(metadata.get("finalizers", ())),
            deleted_at=metadata.get("deletionTimestamp"),
            size=len(msgspec.json.encode(obj)),
        )


class Census:
    """Holds objects by UID, so that a later object of the same name counts as another."""

    def __init__(self, entries: Iterable[CensusEntry] = ()) -> None:
        self._entries = {entry.uid: entry for entry in entries}

    def __iter__(self) -> Iterator[CensusEntry]:
        return iter(self._entries.values())

    def __len__(self) -> int:
        return len(self._entries)

    def __contains__(self, uid: object) -> bool:
        return uid in self._entries

    def __getitem__(self, uid: str) -> CensusEntry:
        return self._entries[uid]

    def of(self, kind: str) -> list[CensusEntry]:
        """The entries of one kind, given by its bare name, as in "ConfigMap"."""
        return [entry for entry in self if entry.kind.kind == kind]

    def counts(self) -> Counter[str]:
        """How many there are of each kind, by its bare name."""
        return Counter(entry.kind.kind for entry in self)

    def without(self, *kinds: str) -> "Census":
        return Census(entry for entry in self if entry.kind.kind not in kinds)

    def since(self, earlier: "Census") -> "Difference":
        return Difference(
            added=Census(entry for entry in self if entry.uid not in earlier),
            removed=Census(entry for entry in earlier if entry.uid not in self),
            changed=Census(
                entry
                for entry in self
                if entry.uid in earlier and entry.version != earlier[entry.uid].version
            ),
        )


@dataclass(frozen=True, slots=True)
class Difference:
    added: Census
    removed: Census
    changed: Census
    """Changed objects, as the later census saw them. The server's own Leases always change."""


async def take(client: Client, kinds: Collection[ListableResource] | None = None) -> Census:
    """Every object of these kinds, or of all, in every namespace.

    Each kind is listed at one moment, but not all at the same one.
    """
    turns = asyncio.Semaphore(_AT_ONCE)

    async def count(resource: ListableResource) -> list[CensusEntry]:
        async with turns:
            return await _entries(client, resource)

    wanted = await resources(client) if kinds is None else kinds
    counted = await asyncio.gather(*map(count, wanted))
    return Census(entry for entries in counted for entry in entries)


async def resources(client: Client) -> list[ListableResource]:
    """Every kind that the server can list, leaving out groups that do not answer."""
    found: dict[tuple[str, str], ListableResource] = {}
    versions = ["v1"]
    for group in (await client.request("GET", "/apis"))["groups"]:
        # The server lists a group's preferred version first.
        versions += [each["groupVersion"] for each in group["versions"]]
    for version in versions:
        try:
            served = await client.request(
                "GET", f"/apis/{version}" if "/" in version else "/api/v1"
            )
        except ApiError:
            continue
        for each in served["resources"]:
            kind = Kind(version, each["kind"])
            if "list" in each["verbs"] and (kind.group, each["name"]) not in _ALIASES:
                resource = ListableResource(kind, each["name"], each["namespaced"])
                found.setdefault((kind.group, resource.plural), resource)
    return list(found.values())


async def _entries(client: Client, resource: ListableResource) -> list[CensusEntry]:
    entries: list[CensusEntry] = []
    limit = PageSize(_PAGE, api_of(client).limits)
    query: dict[str, str] = {}
    while True:
        query["limit"] = str(limit.objects)
        try:
            page = await client.request("GET", resource.path(), query=query)
        except NotFound:  # The kind's CRD was deleted during the census.
            return []
        except Unreachable as error:
            if limit.shrink_after(error):
                continue
            raise
        entries += [CensusEntry.of(resource.kind, item) for item in page["items"] or ()]
        if not (more := page["metadata"].get("continue")):
            return entries
        query["continue"] = more
