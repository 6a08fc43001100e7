"""The Secrets, ConfigMaps and claims that a pod needs before it can start."""

import asyncio
from collections.abc import Iterator
from typing import NamedTuple

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import SECRET, Kind
from caulk.kube.wire import Key
from caulk.sandbox.nodes.rules import containers_of
from caulk.sandbox.nodes.watching import CLAIM, Watched

CONFIG_MAP = Kind("v1", "ConfigMap")
VOLUMES = ""
"""Stands in place of a container's name for what the whole pod needs."""


class _Reference(NamedTuple):
    kind: Kind
    name: str
    keys: list[str]
    container: str


class PodReferences:
    def __init__(self, client: Client, claims: Watched) -> None:
        self._client = client
        self.watched = {
            SECRET: Watched(client, SECRET),
            CONFIG_MAP: Watched(client, CONFIG_MAP),
            CLAIM: claims,
        }

    async def run(self) -> None:
        await asyncio.gather(*(each.run() for each in self.watched.values()))

    async def missing(self, pod: Json) -> dict[str, str]:
        """What each container lacks, in the kubelet's words, and what the `VOLUMES` lack."""
        namespace, problems = pod["metadata"]["namespace"], {}
        for reference in _references(pod):
            key = Key(namespace, reference.name)
            if reference.container in problems:
                continue
            # The watch may be behind, so only the server can say that something is absent.
            if _problem(reference, key, self.watched[reference.kind].get(key)) and (
                problem := _problem(reference, key, await self._fetch(reference.kind, key))
            ):
                problems[reference.container] = problem
        return problems

    async def _fetch(self, kind: Kind, key: Key) -> Json | None:
        try:
            return await self._client.get(kind, key.name, namespace=key.namespace)
        except UsageError:  # A volume may give a name that no object can have.
            return None


def _problem(reference: _Reference, key: Key, found: Json | None) -> str | None:
    if found is None:
        return f'{reference.kind.kind.lower()} "{key.name}" not found'
    if reference.kind == CLAIM and found["status"].get("phase") != "Bound":
        return f'persistentvolumeclaim "{key.name}" is not bound'
    for name in reference.keys:
        if name not in found.get("data", ()) and name not in found.get("binaryData", ()):
            return f"couldn't find key {name} in {reference.kind.kind} {key}"
    return None


def _references(pod: Json) -> Iterator[_Reference]:
    containers = containers_of(pod)
    used = {
        mount["name"]
        for container in containers
        for mount in (*container.get("volumeMounts", ()), *container.get("volumeDevices", ()))
    }
    # The kubelet leaves out a volume that no container uses.
    for volume in (each for each in pod["spec"].get("volumes", ()) if each["name"] in used):
        if claim := volume.get("persistentVolumeClaim"):
            yield _Reference(CLAIM, claim["claimName"], [], VOLUMES)
        for source in (volume, *(volume.get("projected", {}).get("sources") or ())):
            yield from _required(source, "secret", "configMap", VOLUMES)
    for container in containers:
        for source in container.get("envFrom", ()):
            yield from _required(source, "secretRef", "configMapRef", container["name"])
        for variable in container.get("env", ()):
            source = variable.get("valueFrom", {})
            yield from _required(source, "secretKeyRef", "configMapKeyRef", container["name"])


def _required(source: Json, secret: str, config_map: str, container: str) -> Iterator[_Reference]:
    for kind, field in ((SECRET, secret), (CONFIG_MAP, config_map)):
        if (given := source.get(field)) and not given.get("optional"):
            keys = [each["key"] for each in (given, *given.get("items", ())) if "key" in each]
            yield _Reference(
                kind, given.get("secretName") or given.get("name", ""), keys, container
            )
