"""How one controller's passes reach the fleet. Asking about a cluster subscribes to it."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from caulk.fleet.cluster import Cluster, key_of
from caulk.fleet.health import Health
from caulk.fleet.member import CONNECTING, Member
from caulk.fleet.withdrawal import Withdrawal
from caulk.kube.client import ALL_NAMESPACES
from caulk.kube.errors import UsageError
from caulk.kube.raw import raw_request
from caulk.kube.selectors import Labels, LabelSelector
from caulk.kube.wire import Key
from caulk.runtime.controller import Controller
from caulk.runtime.outcomes import Undecided, Wait
from caulk.runtime.remotes import Remote
from caulk.runtime.verbs.context import Context
from caulk.runtime.verbs.site import Site

if TYPE_CHECKING:
    from caulk.fleet.fleet import Fleet
    from caulk.runtime.passes import Pass

PATIENCE = 600.0
"""Seconds until a pass that waits for a cluster runs anyway. The cluster's return wakes it."""


class Connecting(Undecided):
    """The `Wait` for a cluster that has no verdict yet, as after a restart.

    If it ends the pass, ``Ready`` is left as it was.
    """

    def __init__(
        self, message: str, *, after: float | None = None, reason: str = "ClusterConnecting"
    ) -> None:
        super().__init__(message, after=after, reason=reason)


class Attachment:
    """Made by `Fleet.attach`.

    A cluster's name is looked up in the namespace of the pass's object, unless one is given, and
    then among the clusters that have no namespace.
    """

    def __init__(self, fleet: "Fleet", controller: Controller[Any]) -> None:
        self._fleet = fleet
        self._controller = controller
        self._spared: WeakKeyDictionary[Pass, frozenset[str]] = WeakKeyDictionary()
        """For each pass that has pruned, the clusters that it had asked for by then."""

    async def __call__(
        self, ctx: Context, cluster: str | Cluster, *, namespace: str | None = None
    ) -> Context:
        """A context whose verbs act in that cluster. Raises `Wait` at once while it is down."""
        work = self._pass(ctx)
        return work.context(self._ask(work, cluster, namespace))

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
        site = self._ask(self._pass(ctx), cluster, namespace)
        transport = site.access.cache.api.transport
        return await site.do(raw_request(transport, method, path, body, query, content_type))

    def clusters(
        self, ctx: Context, *, namespace: str | None = None, labels: Labels = None
    ) -> list[Cluster]:
        """The clusters, up or down, in order. ``namespace="*"`` means every namespace."""
        work, members, selector = self._pass(ctx), self._fleet._members, LabelSelector.of(labels)
        namespace = namespace or work.token.key.namespace or ALL_NAMESPACES
        for topic in (namespace, ""):
            work.home.reads.subscribe(members, topic)
        for unlisted in work.home.access.namespaces.unlisted(members.kind):
            if namespace in (ALL_NAMESPACES, unlisted):
                work.token.unlisted = unlisted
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
        work = self._pass(ctx)
        key = self._resolve(work, cluster, namespace)
        if member := self._fleet._members.find(key):
            return member.health
        return Health(healthy=False, reason="ClusterNotFound", message=f"there is no cluster {key}")

    async def prune(self, ctx: Context) -> None:
        """Deletes this object's children from each cluster that this pass has not asked for.

        One that is down or failing its probes is left until it is back. Nothing is deleted if this
        object has changed during the pass, nor from a cluster that has.
        """
        work, members = self._pass(ctx), self._fleet._members
        if work.owner.meta.deleting:
            raise UsageError("children go with their owner; to delete one sooner, use ctx.delete")
        spared = self._spared.setdefault(work, frozenset(work.abroad))
        unasked = work.owner.far_children.clusters - spared
        if not unasked:
            return
        if doubt := work.token.unseen:
            ctx.log.warning("Pruned no cluster, because %s in this pass", doubt)
            return
        doubted = {name for name in unasked if await self._in_doubt(work, name)}
        if doubted == unasked or not await work.owner.confirm("Pruning clusters"):
            return
        for name in unasked - doubted:
            if (member := members.by_name.get(name)) and member.changed >= work.began:
                ctx.again(0)  # the pass may have chosen its clusters before that
                doubted.add(name)
        await self._withdrawal(work).delete(unasked.difference(doubted, work.abroad))

    async def _in_doubt(self, work: "Pass", name: str) -> bool:
        """Whether the pass may have passed it over for its health, or for labels that are stale."""
        members = self._fleet._members
        if (member := members.by_name.get(name)) is None:
            return False
        work.home.reads.subscribe(members, key_of(member.cluster))
        if member.trouble:
            return False  # nothing can be deleted there unless that changes
        return member.shaky or not await members.confirm(member.cluster)

    def _ask(self, work: "Pass", cluster: str | Cluster, namespace: str | None) -> Site:
        key = self._resolve(work, cluster, namespace)
        if work in self._spared and str(key) not in self._spared[work]:
            work.abroad.setdefault(str(key), _down(key, None))  # for a prune that is under way
            raise UsageError(f"prune would empty cluster {key} on every pass: call it last")
        return self._site(work, key)

    def _has(self, cluster: str) -> bool:
        return cluster in self._fleet._members.by_name

    def _remotes(self) -> Iterator[Remote]:
        for member in self._fleet._members.by_name.values():
            if member.trouble is None and member.connection:
                yield member.connection.remotes[self._controller]

    async def _sweep(self, work: "Pass") -> int:
        withdrawal = self._withdrawal(work)
        if waits := await withdrawal.delete(work.owner.far_children.clusters):
            raise waits[0]
        return withdrawal.deleted

    async def _retain(self, work: "Pass") -> None:
        await self._withdrawal(work).retain(work.owner.far_children.clusters)

    def _withdrawal(self, work: "Pass") -> Withdrawal:
        return Withdrawal(work, self._fleet._members, partial(self._site, work))

    def _pass(self, ctx: Context) -> "Pass":
        if ctx._site.controller is not self._controller:
            raise UsageError(
                f"this is controller {self._controller.name}'s way into the fleet: "
                f"call fleet.attach for {ctx._site.controller.name} too"
            )
        return ctx._pass

    def _resolve(self, work: "Pass", cluster: str | Cluster, namespace: str | None) -> Key:
        members = self._fleet._members
        if isinstance(cluster, Cluster):
            keys = [key_of(cluster)]
        elif isinstance(cluster, str):
            keys = [Key(namespace or work.token.key.namespace, cluster), Key("", cluster)]
        else:
            raise UsageError(f"a cluster is given by its name, not by a {type(cluster).__name__}")
        for key in keys:
            work.home.reads.subscribe(members, key)
            if members.find(key):
                return key
        return keys[0]

    def _site(self, work: "Pass", key: Key) -> Site:
        """The first answer stands, or a pass could apply on one connection and prune on another."""
        member = self._fleet._members.find(key)
        if member is None and self._has(str(key)):  # a name with a slash in it is no way around
            raise _down(key, None)
        if (answer := work.abroad.get(str(key))) is None:
            if member is None or member.trouble or member.connection is None:
                answer = _down(key, member)
            elif (remote := member.connection.remotes[self._controller]).crowded:
                answer = Wait(f"cluster {key} is slow to answer", reason="ClusterUnreachable")
            else:
                answer = work.site_in(remote)
            work.abroad[str(key)] = answer
        if isinstance(answer, Wait):
            # A copy, since its traceback would tie the pass into a cycle.
            raise type(answer)(str(answer), after=answer.after, reason=answer.reason)
        return answer


def _down(key: Key, member: Member | None) -> Wait:
    if member is None or member.trouble is None:
        return Wait(f"there is no cluster {key}", after=PATIENCE, reason="ClusterNotFound")
    if member.trouble is CONNECTING:
        return Connecting(f"cluster {key} is being connected")
    message = f"cluster {key} is down: {member.trouble.message}"
    return Wait(message, after=PATIENCE, reason="ClusterUnreachable")
