"""How one controller's passes reach the fleet. Asking about a cluster subscribes to it."""

from collections.abc import Callable, Mapping
from typing import Any, cast
from weakref import WeakKeyDictionary

from caulk.fleet.cleanup import RemoteCleanup
from caulk.fleet.cluster import Cluster, key_of
from caulk.fleet.health import Health
from caulk.fleet.members import Members
from caulk.fleet.routing import verbs_in, why_down
from caulk.kube.client import ALL_NAMESPACES
from caulk.kube.errors import UsageError
from caulk.kube.raw import raw_request
from caulk.kube.selectors import Labels, LabelSelector
from caulk.kube.wire import Key
from caulk.runtime.api import Context
from caulk.runtime.library import (
    ClusterVerbs,
    ControllerSpec,
    CurrentPass,
    Owner,
)


class Attachment:
    """Made by `Fleet.attach`.

    A cluster's name is looked up in the namespace of the pass's object, unless one is given, and
    then among the clusters that have no namespace.
    """

    def __init__(self, members: Callable[[], Members], controller: ControllerSpec) -> None:
        self._members = members
        self._controller = controller
        self._used_before_prune: WeakKeyDictionary[Owner, frozenset[str]] = WeakKeyDictionary()
        """For each pass that has pruned, keyed by its `Owner`, the clusters that it had asked for.
        """

    async def __call__(
        self, ctx: Context, cluster: str | Cluster, *, namespace: str | None = None
    ) -> Context:
        """A context whose verbs act in that cluster. Raises `Wait` at once while it is down."""
        current = self._pass(ctx)
        return cast(Context, current.context(self._ask(current, cluster, namespace)))

    async def request(
        self,
        ctx: Context,
        cluster: str | Cluster,
        method: str,
        path: str,
        body: object = None,
        *,
        namespace: str | None = None,
        query: Mapping[str, str] | None = None,
        content_type: str = "application/json",
    ) -> Any:
        """`Client.request` in that cluster, as for an eviction. The namespace is the cluster's."""
        verbs = self._ask(self._pass(ctx), cluster, namespace)
        transport = verbs.scope.sources.cache.api.transport
        return await verbs.run(raw_request(transport, method, path, body, query, content_type))

    def clusters(
        self, ctx: Context, *, namespace: str | None = None, labels: Labels = None
    ) -> list[Cluster]:
        """The clusters, up or down, in order. ``namespace="*"`` means every namespace."""
        current, members, selector = self._pass(ctx), self._members(), LabelSelector.of(labels)
        namespace = namespace or current.owner.meta.namespace or ALL_NAMESPACES
        for topic in (namespace, ""):
            current.subscribe(members, topic)
        for unlisted in current.namespaces.unlisted(members.kind):
            if namespace in (ALL_NAMESPACES, unlisted):
                current.note_unlisted(unlisted)
        return [
            member.cluster
            for _, member in sorted(members.by_name.items())
            if namespace == ALL_NAMESPACES or member.cluster.namespace in (namespace, "")
            if selector.matches(member.cluster.labels)
        ]

    def health(
        self, ctx: Context, cluster: str | Cluster, *, namespace: str | None = None
    ) -> Health:
        """A change in `healthy`, `connected` or the reason wakes this object; a probe does not."""
        current = self._pass(ctx)
        key = self._resolve(current, cluster, namespace)
        if member := self._members().find(key):
            return member.health
        return Health(healthy=False, reason="ClusterNotFound", message=f"there is no cluster {key}")

    async def prune(self, ctx: Context) -> None:
        """Deletes this object's children from each cluster that this pass has not asked for.

        One that is down or failing its probes is left until it is back. Nothing is deleted if this
        object has changed during the pass, nor from a cluster that has.
        """
        current, members = self._pass(ctx), self._members()
        if current.owner.in_last_reconcile:
            return
        if current.owner.meta.deleting:
            raise UsageError("children go with their owner; to delete one sooner, use ctx.delete")
        used = self._used_before_prune.setdefault(current.owner, frozenset(current.remotes))
        unasked = current.owner.far_children.clusters - used
        if not unasked:
            return
        if doubt := current.incomplete_listing:
            ctx.log.warning("Pruned no cluster, because %s in this pass", doubt)
            return
        doubted = {name for name in unasked if await self._in_doubt(current, name)}
        if doubted == unasked or not await current.owner.confirm("Pruning clusters"):
            return
        for name in unasked - doubted:
            if (member := members.by_name.get(name)) and member.changed >= current.began:
                # The cluster changed during the pass, perhaps after the pass chose its clusters.
                ctx.again(0)
                doubted.add(name)
        await RemoteCleanup(current, members).delete(unasked.difference(doubted, current.remotes))

    async def _in_doubt(self, current: CurrentPass, name: str) -> bool:
        """Whether the pass may have skipped a cluster only for bad health or stale labels."""
        members = self._members()
        if (member := members.by_name.get(name)) is None:
            return False
        current.subscribe(members, key_of(member.cluster))
        if member.unavailable:
            # Nothing can be deleted from a cluster that is down, so there is no risk.
            return False
        return member.is_degraded or not await members.confirm(member.cluster)

    def _ask(
        self, current: CurrentPass, cluster: str | Cluster, namespace: str | None
    ) -> ClusterVerbs:
        key = self._resolve(current, cluster, namespace)
        if (
            current.owner in self._used_before_prune
            and str(key) not in self._used_before_prune[current.owner]
        ):
            current.remotes.setdefault(
                str(key),
                why_down(key, None),
                # A prune that is under way skips the clusters in `remotes`, and must skip this one.
            )
            raise UsageError(f"prune would empty cluster {key} on every pass: call it last")
        return verbs_in(self._members(), current, key)

    def _pass(self, ctx: Context) -> CurrentPass:
        current = CurrentPass.of(ctx)
        if current.controller is not self._controller:
            raise UsageError(
                f"this is controller {self._controller.name}'s way into the fleet: "
                f"call fleet.attach for {current.controller.name} too"
            )
        return current

    def _resolve(self, current: CurrentPass, cluster: str | Cluster, namespace: str | None) -> Key:
        members = self._members()
        if isinstance(cluster, Cluster):
            keys = [key_of(cluster)]
        elif isinstance(cluster, str):
            keys = [Key(namespace or current.owner.meta.namespace, cluster), Key("", cluster)]
        else:
            raise UsageError(f"a cluster is given by its name, not by a {type(cluster).__name__}")
        for key in keys:
            current.subscribe(members, key)
            if members.find(key):
                return key
        return keys[0]
