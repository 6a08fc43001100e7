"""One run's share of the two control planes, as an admin sees it: no fault lies in between."""

import asyncio
import json
import secrets
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import caulk
from caulk.testing import ControlPlane
from tests.model.roles import ROLE_LABEL, ROLES, RUN_LABEL, TENANT_LABEL, Role
from tests.support import Namespace, Secret

Tenant = caulk.Kind("model.caulk.dev/v1", "Tenant")


@dataclass(frozen=True)
class Snapshot:
    tenants: dict[str, dict]
    """By name."""
    objects: dict[str, dict[Role, list[dict]]]
    """Children and bystanders, by the Tenant and the role that their labels name."""


@dataclass(frozen=True)
class Clusters:
    """Each of the remote clusters is a namespace of `remote`, under a name of its own."""

    run: str
    home: caulk.Client
    remote: caulk.Client

    def client(self, role: Role) -> caulk.Client:
        return self.remote if role.remote else self.home

    async def tenant(self, name: str) -> dict | None:
        return await self.home.get(Tenant, name)

    async def reread(self, role: Role, obj: dict) -> dict | None:
        """That very object, or `None` if it has gone."""
        meta = obj["metadata"]
        now = await self.client(role).get(
            _kind(role), meta["name"], namespace=meta.get("namespace")
        )
        return now if now and now["metadata"]["uid"] == meta["uid"] else None

    async def snapshot(self) -> Snapshot:
        """Tenants are read first, so that their children are no older than their status."""
        tenants = {each["metadata"]["name"]: each for each in await self.home.list(Tenant)}
        objects = defaultdict(lambda: {role: [] for role in ROLES.values()})
        found = await asyncio.gather(*map(self._list, ROLES.values()))
        for role, each in zip(ROLES.values(), found, strict=True):
            for obj in each:
                objects[obj["metadata"]["labels"][TENANT_LABEL]][role].append(obj)
        return Snapshot(tenants, objects)

    async def enrol(self, cluster: str, kubeconfig: Path) -> None:
        """Puts a remote cluster in the fleet."""
        secret = Secret(cluster, stringData={"value": kubeconfig.read_text()})
        secret["metadata"]["labels"] = {RUN_LABEL: self.run, "role": "cluster"}
        await self.home.create(secret)

    async def withdraw(self, cluster: str) -> None:
        await self.home.delete(Secret(cluster))

    async def _list(self, role: Role) -> list[dict]:
        labels = {RUN_LABEL: self.run, ROLE_LABEL: role.name}
        return await self.client(role).list(
            _kind(role), namespace=role.namespace(self.run), labels=labels
        )


@asynccontextmanager
async def fresh_namespaces(home: ControlPlane, remote: ControlPlane) -> AsyncIterator[Clusters]:
    run = f"model-{secrets.token_hex(3)}"
    async with (
        caulk.Client(home.kubeconfig, namespace=f"{run}-near", field_manager="user") as at_home,
        caulk.Client(remote.kubeconfig, field_manager="user") as at_remote,
    ):
        clusters = Clusters(run, at_home, at_remote)
        for role in {each.place: each for each in ROLES.values()}.values():
            if namespace := role.namespace(run):
                await clusters.client(role).create(Namespace(namespace))
        yield clusters


def is_reconciled(tenant: dict) -> bool:
    """Whether a pass has seen its latest spec, and has ended well."""
    status = tenant.get("status", {})
    ready = [each["status"] for each in status.get("conditions", ()) if each["type"] == "Ready"]
    return ready == ["True"] and status["observedGeneration"] == tenant["metadata"]["generation"]


def mark(obj: dict) -> dict:
    """What caulk has written on a child: see docs/stored.md."""
    return json.loads(obj["metadata"].get("annotations", {}).get("caulk.dev/child", "{}"))


def _kind(role: Role) -> caulk.Kind:
    return caulk.Kind(role.api_version, role.kind)
