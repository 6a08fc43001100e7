"""The user of one Tenant. Each action changes the clusters, and tells the model what it did."""

import asyncio
import itertools
import random
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import replace

import caulk
from caulk.testing import Request
from tests.model.clusters import Clusters, Tenant, is_reconciled, mark
from tests.model.history import History
from tests.model.model import Model, Spec
from tests.model.roles import REMOTE_CLUSTERS, ROLES, Role
from tests.model.shards import SHARD_LABEL, Shard
from tests.model.tenants import HOLD, SLOW

ORPHANING = "caulk.dev/orphaning"
VOLUME = ROLES["volume"]
BEHIND = 3
"""Seconds for which a watch stands still after the Tenant has been orphaned."""


class User:
    def __init__(
        self, name: str, clusters: Clusters, shards: Mapping[str, Shard], history: History
    ) -> None:
        self.name = name
        self.model = Model()
        self.tenant: dict | None = None
        """As it was created. `None` once it has been deleted."""
        self.children: list[tuple[Role, dict]] = []
        """As they were when this round began, with those that earlier Tenants have left."""
        self.bystanders: dict[str, dict] = {}
        """By UID. The operator must never touch them."""
        self.reported: set[str] = set()
        """The names of the children that the operator has reported as left behind."""
        self.waiting_for: str | None = None
        self._clusters = clusters
        self._home = clusters.home
        self._shards = shards
        self._history = history
        self._shard = ""
        self._texts = (f"v{number}" for number in itertools.count(1))
        self._holding = False

    def begin_turn(self, chance: random.Random, *, outage: bool) -> None:
        """In an `outage` no shard runs, so no action waits for one."""
        self._chance, self._outage = chance, outage
        if self.tenant is None:
            self._shard = chance.choice(sorted(self._shards))

    @property
    def can_create(self) -> bool:
        """A namesake needs the old Tenant to go in this round, and no other shard to act on it."""
        return not (self._outage or self._holding or self.model.handed_over)

    @property
    def far_children(self) -> list[tuple[Role, dict]]:
        return [(role, obj) for role, obj in self.children if not role.near]

    async def release(self) -> None:
        """Lets a `finalize` end that was made to wait through this round's faults."""
        if self._holding:
            self._holding = False
            with suppress(caulk.NotFound):
                await self._annotate(Tenant(self.name), {HOLD: None})

    # Tenants

    async def create(self) -> None:
        await self._until_gone()
        chance = self._chance
        # Orphaned near children give the policy away, and would hide a shard that has missed it.
        places = ("far", "cluster") if chance.random() < 0.35 else ("near", "far", "cluster")
        children = {name for name, role in ROLES.items() if role.place in places}
        children = self._some(children, 0.7) | {chance.choice(REMOTE_CLUSTERS)}
        spec = Spec(next(self._texts), children, self._some(ROLES, 0.25), chance.random() < 0.75)
        self._note(f"create in shard {self._shard}: {spec}")
        body = self._body(spec)
        if chance.random() < 0.15:
            body["metadata"]["annotations"] = {SLOW: ""}
        self.tenant = await self._home.create(body)
        self.model.write(spec)

    async def edit(self) -> None:
        spec = self.model.spec
        await self._edit(
            children=spec.children ^ self._some(ROLES, 0.15),
            retain=spec.retain ^ self._some(ROLES, 0.3),
        )

    async def move(self) -> None:
        await self._edit(children=self._moved())

    async def replace(self) -> None:
        """As ``kubectl replace`` does, this drops every annotation and finalizer."""
        spec = replace(self.model.spec, text=next(self._texts), children=self._moved())
        self._note(f"replace: {spec}")
        body = self._body(spec)
        while True:
            now = await self._clusters.tenant(self.name)
            body["metadata"]["resourceVersion"] = now["metadata"]["resourceVersion"]
            with suppress(caulk.Conflict):
                await self._home.replace(body)
                break
        self.model.drop_finalizers()
        self.model.write(spec)

    async def relabel(self) -> None:
        [self._shard] = self._shards.keys() - {self._shard}
        self._note(f"relabel for shard {self._shard}")
        await self._home.patch(self.tenant, {"metadata": {"labels": {SHARD_LABEL: self._shard}}})
        self.model.hand_over()

    async def delete(self, policy: str) -> None:
        self._note(f"delete --cascade={policy.lower()}")
        await self._home.delete(self.tenant, propagation=policy)
        self.tenant = None
        self.model.delete()

    async def orphan(self) -> None:
        self._holding = self._chance.random() < 0.5
        if self._holding:
            self._note("hold finalize")
            await self._annotate(self.tenant, {HOLD: ""})
        await self._finish_orphaning(*await self._begin_orphaning())

    async def orphan_before_a_pass(self) -> None:
        """A new shard hears all at once that the Tenant is its own, and how it was deleted."""
        [other] = self._shards.keys() - {self._shard}
        with self._lagging(other):
            await self.relabel()
            begun = await self._begin_orphaning()
            await self._until_orphaned()
        await self._finish_orphaning(*begun)

    async def orphan_behind_the_watch(self) -> None:
        """A missing child makes the shard read the Tenant live, when the policy has gone."""
        role, obj = self._chance.choice(self.far_children)
        with self._lagging(self._shard):
            begun = await self._begin_orphaning()
            await self._until_orphaned()
            self._note(f"delete the {role.name} {obj['metadata']['uid'][:8]}")
            with suppress(caulk.NotFound):
                await self._clusters.client(role).delete(obj)
            self.model.delete_child(role, obj["metadata"]["uid"])
            await asyncio.sleep(BEHIND)
        await self._finish_orphaning(*begun)

    def _lagging(self, shard: str) -> AbstractContextManager[object]:
        self._note(f"the watch of tenants stands still for shard {shard}")
        return self._shards[shard].proxy.delay_watches(resource="tenants")

    async def _begin_orphaning(self) -> tuple[str, Request | None]:
        self._note("delete --cascade=orphan")
        uid, watch = self.tenant["metadata"]["uid"], self._shards[self._shard].tenant_watch
        await self._home.delete(self.tenant, propagation="Orphan")
        self.tenant = None
        return uid, watch

    async def _until_orphaned(self) -> None:
        await self._until_tenant(
            "the finalizer orphan to go",
            lambda now: not now or "orphan" not in now["metadata"].get("finalizers", ()),
        )

    async def _finish_orphaning(self, uid: str, watch: Request | None) -> None:
        """Only a shard that is watching can know of it, so the model is told whether one was."""
        shard, recorded = self._shards[self._shard], False

        def is_decided(now: dict | None) -> bool:
            nonlocal recorded
            recorded = bool(now) and now["metadata"].get("annotations", {}).get(ORPHANING) == uid
            return recorded or now is None or shard.tenant_watch is not watch

        if watch:
            await self._until_tenant(f"the shard to record {ORPHANING}", is_decided)
        watched = recorded or (watch is not None and shard.tenant_watch is watch)
        self._note("its shard was watching" if watched else "its shard was not watching")
        self.model.orphan(watched=watched)

    async def restore(self) -> None:
        """Loses the Tenant and its children, and makes them again from a backup, as Velero does."""
        backup = await self._clusters.tenant(self.name)
        uid = backup["metadata"]["uid"]
        owned = [(role, obj) for role, obj in self.children if mark(obj).get("uid") == uid]
        if self._outage:  # the home cluster is lost, and the remote ones are not
            tenant_first = self._chance.random() < 0.5
            self._note(f"restore, with the {'Tenant' if tenant_first else 'children'} first")
            lost = [(role, obj) for role, obj in owned if not role.remote]
            await self._home.patch(backup, {"metadata": {"finalizers": None}})
            await self._home.delete(backup)
            for _, obj in lost:
                await self._home.delete(obj)
        else:
            tenant_first = False
            self._note("delete, and restore with the children first")
            lost = [(role, obj) for role, obj in owned if mark(obj)["tie"] != "retained"]
            await self._home.delete(backup)
            await self._until_gone()
            for role, obj in lost:
                await self._until_child_gone(role, obj)
        if tenant_first:
            self.tenant = await self._home.create(_restored(backup))
        uids = {}
        for role, obj in lost:
            made = await self._clusters.client(role).create(_restored(obj))
            uids[obj["metadata"]["uid"]] = made["metadata"]["uid"]
        if not tenant_first:
            self.tenant = await self._home.create(_restored(backup))
        self.model.restore(uids)

    # Children

    async def inherit(self) -> None:
        """An earlier operator has left a volume, which the Tenant is now to adopt and retain."""
        self._note("an earlier operator makes the volume")
        meta = self.tenant["metadata"]
        reference = {"apiVersion": Tenant.api_version, "kind": Tenant.kind, "controller": True}
        volume = VOLUME.build(self._clusters.run, self.name, f"{self.name}-volume", "inherited")
        volume["metadata"]["ownerReferences"] = [
            {**reference, "name": meta["name"], "uid": meta["uid"]}
        ]
        made = await self._home.create(volume)
        self.model.inherit_child(VOLUME, made["metadata"]["uid"], "inherited")
        spec = self.model.spec
        await self._edit(children=spec.children | {"volume"}, retain=spec.retain | {"volume"})

    async def edit_child(self) -> None:
        role, obj = self._pick_child("edit")
        content = f"by hand {next(self._texts)}"
        await self._clusters.client(role).patch(obj, role.holding(content))
        self.model.edit_child(role, obj["metadata"]["uid"], content)

    async def delete_child(self) -> None:
        role, obj = self._pick_child("delete")
        await self._clusters.client(role).delete(obj)
        self.model.delete_child(role, obj["metadata"]["uid"])

    async def copy_child(self) -> None:
        """The copy has all of the child's labels and annotations, and yet is nobody's child."""
        role, obj = self._pick_child("copy")
        copy = _restored(obj)
        copy["metadata"]["name"] += f"-copy-{next(self._texts)}"
        made = await self._clusters.client(role).create(copy)
        self.bystanders[made["metadata"]["uid"]] = made

    # Steps that actions share

    async def _edit(self, **changes: object) -> None:
        spec = replace(self.model.spec, text=next(self._texts), **changes)
        self._note(f"edit: {spec}")
        await self._home.patch(self.tenant, {"spec": self._body(spec)["spec"]})
        self.model.write(spec)

    async def _annotate(self, tenant: dict, annotations: dict) -> None:
        await self._home.patch(tenant, {"metadata": {"annotations": annotations}})

    def _body(self, spec: Spec) -> dict:
        lists = {"children": sorted(spec.children), "retain": sorted(spec.retain)}
        body = Tenant(self.name, spec={"text": spec.text, "adopt": spec.adopt, **lists})
        body["metadata"]["labels"] = {SHARD_LABEL: self._shard}
        return body

    def _moved(self) -> frozenset[str]:
        """Its children, after it leaves each remote cluster that it uses and enters the rest."""
        return self.model.spec.children ^ frozenset(REMOTE_CLUSTERS)

    def _some(self, names: Iterable[str], share: float) -> frozenset[str]:
        return frozenset(name for name in sorted(names) if self._chance.random() < share)

    def _pick_child(self, verb: str) -> tuple[Role, dict]:
        role, obj = self._chance.choice(self.children)
        self._note(f"{verb} the {role.name} {obj['metadata']['uid'][:8]}")
        return role, obj

    def _note(self, text: str) -> None:
        self._history.note(text, self.name)

    # Waiting

    async def until_noticed(self) -> None:
        """Waits for the operator to act on what the user did last, if it can."""
        if self._outage or self._holding:
            return
        if self.tenant:
            await self._until_tenant("a pass to end well", lambda now: now and is_reconciled(now))
            self._note("wait until it is Ready")
            self.model.see_a_pass()
        else:
            await self._until_gone()

    async def _until_gone(self) -> None:
        await self._until_tenant("the Tenant to go", lambda now: now is None)

    async def _until_tenant(self, what: str, holds: Callable[[dict | None], object]) -> None:
        await self._until(what, lambda: self._clusters.tenant(self.name), holds)

    async def _until_child_gone(self, role: Role, obj: dict) -> None:
        what = f"the {role.name} to go"
        await self._until(what, lambda: self._clusters.reread(role, obj), lambda now: not now)

    async def _until(
        self,
        what: str,
        read: Callable[[], Awaitable[dict | None]],
        holds: Callable[[dict | None], object],
    ) -> None:
        """The round has a time limit, and then `waiting_for` says what did not happen."""
        self.waiting_for, interval = what, 0.05
        while not holds(await read()):
            await asyncio.sleep(interval := min(interval * 1.5, 0.5))
        self.waiting_for = None


def _restored(obj: dict) -> dict:
    """An object without its UID, owner references and status."""
    kept = ("name", "namespace", "labels", "annotations", "finalizers")
    metadata = {key: value for key, value in obj["metadata"].items() if key in kept}
    return {key: value for key, value in obj.items() if key != "status"} | {"metadata": metadata}
