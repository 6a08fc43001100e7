"""Clusters from Cluster API's Cluster objects and their kubeconfig Secrets."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress

import msgspec

from caulk.cache.cache import Cache
from caulk.cache.informer import Informer
from caulk.cache.reader import Reader
from caulk.fleet.cluster import cluster_of
from caulk.fleet.kubeconfigs import MISSING, Login, Unavailable
from caulk.fleet.sources.secrets import READ, login_in
from caulk.fleet.sources.source import Roster, Source, rules_of
from caulk.kube.api import Selection
from caulk.kube.errors import Error, UnknownKind
from caulk.kube.kinds import SECRET, Kind
from caulk.kube.selectors import Labels, LabelSelector
from caulk.kube.wire import Document, Key, meta_of
from caulk.runtime.library import RbacRule, unwrap

log = logging.getLogger("caulk.fleet")

V1BETA2 = Kind("cluster.x-k8s.io/v1beta2", "Cluster", scope="Namespaced")
V1BETA1 = Kind("cluster.x-k8s.io/v1beta1", "Cluster", scope="Namespaced")
_SUFFIX = "-kubeconfig"
_RETRY = 1.0


class ClusterAPI(Source):
    """Finds every Cluster API Cluster, or those with these labels.

    A cluster is connected once its infrastructure is provisioned.
    """

    def __init__(self, *, labels: Labels = None) -> None:
        self._labels = LabelSelector.of(labels)

    async def follow(self, roster: Roster) -> None:
        cache = unwrap(roster).cache
        kind = unwrap(roster).kind = await _served_version(cache)
        selection = Selection(kind, labels=self._labels)
        clusters = cache.informer(selection, await cache.api.endpoint(kind), kept=True)
        # The Secrets are read by name. Selecting them by their label would also bring every
        # cluster's CA key into memory.
        secrets = cache.reader(SECRET, await cache.api.endpoint(SECRET), kept=True)
        await clusters.ready()
        await secrets.ready()
        await _Follower(roster, clusters, secrets).run()


@rules_of.register
def _rules(source: ClusterAPI) -> Iterable[RbacRule]:
    # The rule covers both versions. It is not marked as certain, because the permission check
    # would then insist that the server has v1beta2.
    return [RbacRule(V1BETA2, READ, certain=False), RbacRule(SECRET, READ)]


class _Follower:
    def __init__(self, roster: Roster, clusters: Informer, secrets: Reader) -> None:
        self._roster = roster
        self._feed = unwrap(roster)
        self._clusters = clusters
        self._secrets = secrets
        self._subscribed: set[Key] = set()
        self._stale = dict.fromkeys(clusters.store.keys())
        self._changed = asyncio.Event()
        clusters.listeners[self] = lambda change: self._mark(change.key)

    def wake(self, kind: Kind, key: Key) -> None:
        self._mark(Key(key.namespace, key.name.removesuffix(_SUFFIX)))

    async def run(self) -> None:
        while True:
            self._changed.clear()
            failed = False
            for key in list(self._stale):
                del self._stale[key]
                try:
                    await self._update(key)
                except Error as error:
                    if not failed:
                        log.warning("Cannot read the kubeconfig of cluster %s: %s", key, str(error))
                    self._stale[key], failed = None, True
            if failed:
                if all(key.namespace in self._secrets.forbidden for key in self._stale):
                    # Otherwise one forbidden namespace would keep the operator from starting.
                    self._roster.complete()
                await asyncio.sleep(_RETRY)
                continue
            self._roster.complete()
            self._feed.behind = bool(self._stale)
            await self._changed.wait()

    def _mark(self, key: Key) -> None:
        self._stale[key] = None
        self._feed.behind = True
        self._changed.set()

    async def _update(self, key: Key) -> None:
        secret = Key(key.namespace, key.name + _SUFFIX)
        if entry := self._clusters.store.get(key):
            self._subscribed.add(secret)
            self._secrets.subscribe(secret, self)
            cluster = entry.document
            self._feed.put(cluster_of(cluster.meta), await self._login(cluster, secret))
        else:
            self._roster.remove(key.name, namespace=key.namespace)
            if secret in self._subscribed:
                self._subscribed.remove(secret)
                self._secrets.unsubscribe(secret, self)

    async def _login(self, cluster: Document, key: Key) -> Login:
        if not _provisioned(cluster):
            return Unavailable(MISSING, "its infrastructure is not provisioned yet")
        if (found := await self._feed.cache.read(self._secrets, key)) is None:
            return Unavailable(MISSING, f"Secret {key} does not exist")
        secret = Document(meta_of(found.body), found.body)
        for owner in secret.meta.owner_references:
            if (owner.kind, owner.name) == ("Cluster", cluster.meta.name) and (
                owner.uid != cluster.meta.uid
            ):
                return Unavailable(
                    MISSING, f"Secret {key} belongs to an earlier Cluster of that name"
                )
        return login_in(secret, ["value"])


class _ProvisionedFlag(msgspec.Struct, rename="camel"):
    infrastructure_provisioned: bool = False


class _ProvisionedStatus(msgspec.Struct, rename="camel"):
    initialization: _ProvisionedFlag = msgspec.field(default_factory=_ProvisionedFlag)
    infrastructure_ready: bool = False


class _ProvisionedCluster(msgspec.Struct):
    status: _ProvisionedStatus = msgspec.field(default_factory=_ProvisionedStatus)


def _provisioned(cluster: Document) -> bool:
    try:
        status = msgspec.json.decode(cluster.body, type=_ProvisionedCluster).status
    except (msgspec.DecodeError, RecursionError):
        return False
    return status.initialization.infrastructure_provisioned or status.infrastructure_ready


async def _served_version(cache: Cache) -> Kind:
    for kind in (V1BETA2, V1BETA1):
        with suppress(UnknownKind):
            await cache.api.endpoint(kind)
            return kind
    raise UnknownKind("the server has no Cluster of cluster.x-k8s.io: install Cluster API's CRDs")
