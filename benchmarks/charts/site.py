"""A control plane with nodes, on which one chart after another is tried."""

import asyncio
import json
import os
import tempfile
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

import caulk
from benchmarks.charts.inputs import UPGRADED
from benchmarks.harness.checks import PATIENCE, NotDone, until
from benchmarks.harness.cluster import fresh_cluster
from caulk.cli.scaffold.chart_project import definition
from caulk.kube.readiness import unready
from caulk.sandbox import census
from caulk.sandbox.census import Census, CensusEntry, ListableResource
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.workspace import isolated_variables

NAME, NAMESPACE = "demo", "charts"
"""Of the release. They are not the sample's, so that a role which suits only the sample fails."""
RESOURCE = caulk.Kind("charts.example.com/v1alpha1", "Release")
"""All projects have this kind, since garbage collection is slow to learn of a new one."""
WORKLOADS = [caulk.Kind("apps/v1", kind) for kind in ("Deployment", "StatefulSet", "DaemonSet")]

_BY_KUBERNETES = ("Event", "IPAddress", "PersistentVolume")
_ENDPOINTS_LABEL = "endpoints.kubernetes.io/managed-by"
_ACCOUNTS = "system:serviceaccounts"
_AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [
        {
            "level": "Metadata",
            "userGroups": [_ACCOUNTS],
            "verbs": ["create", "update", "patch", "delete", "deletecollection"],
        },
        {"level": "Metadata", "verbs": ["create", "patch"]},
    ],
}


@dataclass(slots=True)
class Site:
    plane: ControlPlane
    client: caulk.Client
    helm: Path
    audit_log: TextIO
    original: Census
    """What was there before any chart."""
    _writes: list[str] = field(default_factory=list)
    _written: set[tuple[str, str]] = field(default_factory=set)
    """The group and plural of each kind that anybody has written since `restore`."""
    _resources: dict[tuple[str, str], ListableResource | None] = field(default_factory=dict)

    async def run(self, *command: str | Path, input: str = "") -> str:
        """Runs a program as the admin, and returns its output."""
        process = await asyncio.create_subprocess_exec(
            *command,
            env=isolated_variables(self.plane.kubeconfig, {}),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        output, complaint = await process.communicate(input.encode())
        if process.returncode:
            raise NotDone(complaint.decode()[-1000:].strip())
        return output.decode()

    def new_writes(self) -> list[str]:
        """The writes since the last call by service accounts. Only the operator uses one."""
        self._read_audit_log()
        writes, self._writes = self._writes, []
        return writes

    def _read_audit_log(self) -> None:
        for event in map(json.loads, self.audit_log.readlines()):
            if _ACCOUNTS in event["user"].get("groups", ()):
                self._writes.append(f"{event['verb']} {event['requestURI']}")
            if target := event.get("objectRef"):
                self._written.add((target.get("apiGroup", ""), target["resource"]))

    async def not_ready(self, *, upgraded: bool = False) -> set[str]:
        """The workloads that are not ready once they have gone as far as they can."""
        await self.plane.nodes.settled(timeout=PATIENCE)
        found = [(k, each) for k in WORKLOADS for each in await self.client.list(k, namespace="*")]
        templates = (each["spec"]["template"]["metadata"] for _, each in found)
        if upgraded and not any(UPGRADED in each.get("annotations", ()) for each in templates):
            raise NotDone(f"no pod template has the annotation {UPGRADED}")
        return {f"{k.kind} {each['metadata']['name']}" for k, each in found if unready(k, each)}

    async def census(self) -> Census:
        """Lists only the kinds that have been written, which is much cheaper than all."""
        self._read_audit_log()
        if unknown := self._written - self._resources.keys():
            served = {(x.kind.group, x.plural): x for x in await census.resources(self.client)}
            self._resources |= dict.fromkeys(unknown) | served
        kinds = filter(None, map(self._resources.get, self._written))
        return await census.take(
            self.client, [x for x in kinds if x.kind.kind not in _BY_KUBERNETES]
        )

    async def added(self, besides: Collection[str] = ()) -> list[CensusEntry]:
        """The new objects that have no owner, once Kubernetes has deleted what it is going to.

        `besides` are UIDs to leave out.
        """
        added: list[CensusEntry] = []

        async def collected() -> bool:
            now = await self.census()
            added[:] = (each for each in now.since(self.original).added if each.uid not in besides)
            names = {(each.namespace, each.name) for each in now.of("Service")}
            return not any(
                each.deleted_at
                or any(owner not in now for owner in each.owners)
                # Endpoints have no owner, and go some time after their Service.
                or (_ENDPOINTS_LABEL in each.labels and (each.namespace, each.name) not in names)
                for each in added
            )

        await until("garbage collection", collected, every=1)
        return [each for each in added if not each.owners]

    async def restore(self) -> None:
        """Deletes every new object."""
        while added := await self.added():
            for each in added:
                with suppress(caulk.NotFound):
                    await self.client.delete(each.kind(each.name, namespace=each.namespace))
        self._written.clear()


@asynccontextmanager
async def site(helm: Path) -> AsyncIterator[Site]:
    with tempfile.TemporaryDirectory() as folder:
        policy, log = Path(folder, "policy.json"), Path(folder, "audit.log")
        policy.write_text(json.dumps(_AUDIT_POLICY))
        flags = [f"--audit-policy-file={policy}", f"--audit-log-path={log}"]
        async with fresh_cluster(
            [definition(RESOURCE)], nodes=3, api_server_flags=flags
        ) as cluster:
            await cluster.client.create(caulk.Kind("v1", "Namespace")(NAMESPACE))

            async def furnished() -> bool:
                made = (("ServiceAccount", "default"), ("ConfigMap", "kube-root-ca.crt"))
                get = cluster.client.get
                return all(
                    [await get(caulk.Kind("v1", k), n, namespace=NAMESPACE) for k, n in made]
                )

            await until("the namespace's own objects", furnished)
            original = await census.take(cluster.client)
            with log.open() as stream:
                stream.seek(0, os.SEEK_END)
                yield Site(cluster.plane, cluster.client, helm, stream, original)
