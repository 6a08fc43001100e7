"""The default StorageClass: it makes, expands and reclaims volumes that have no disks."""

import asyncio
import re
from contextlib import suppress
from decimal import Decimal

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import Conflict
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.sandbox.nodes.watching import CLAIM, VOLUME, Watched, WorkQueue, write_status

PROVISIONER = "sandbox.caulk.dev"
STORAGE_CLASS = Kind("storage.k8s.io/v1", "StorageClass")
DEFAULT_CLASS = STORAGE_CLASS(
    "standard",
    annotations={"storageclass.kubernetes.io/is-default-class": "true"},
    provisioner=PROVISIONER,
    allowVolumeExpansion=True,
)

_WANTED_FROM = "volume.kubernetes.io/storage-provisioner"
_MADE_BY = "pv.kubernetes.io/provisioned-by"
_QUANTITY = re.compile(r"(.*?)(?:([KMGTPE])i|([numkMGTPE]))?")
_POWERS = {"n": -3, "u": -2, "m": -1, "k": 1, "K": 1, "M": 2, "G": 3, "T": 4, "P": 5, "E": 6}


class Storage:
    """Kubernetes' own controllers ask for each volume, bind it and release it."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self.claims = Watched(client, CLAIM)
        self._volumes = Watched(client, VOLUME)
        self._claim_queue = WorkQueue(self._sync_claim)
        self._volume_queue = WorkQueue(self._sync_volume)
        self.claims.listeners.append(self._claim_queue.add)
        self._volumes.listeners.append(self._volume_queue.add)

    async def run(self) -> None:
        await asyncio.gather(self._volumes.run(), self._claim_queue.run(), self._volume_queue.run())

    async def _sync_claim(self, key: Key) -> None:
        claim = self.claims.get(key)
        if claim is None or "deletionTimestamp" in claim["metadata"]:
            return
        if "volumeName" not in claim["spec"]:
            if claim["metadata"].get("annotations", {}).get(_WANTED_FROM) == PROVISIONER:
                await self._provision(claim)
        elif is_too_small(claim):
            await self._expand(claim)

    async def _provision(self, claim: Json) -> None:
        metadata, spec = claim["metadata"], claim["spec"]
        name, class_name = f"pvc-{metadata['uid']}", class_of(claim)
        if Key("", name) in self._volumes:
            return
        storage_class = await self._client.get(STORAGE_CLASS, class_name) or {}
        reference = {field: metadata[field] for field in ("namespace", "name", "uid")}
        volume = {
            "capacity": {"storage": spec["resources"]["requests"]["storage"]},
            "accessModes": spec["accessModes"],
            "volumeMode": spec["volumeMode"],
            "storageClassName": class_name,
            "persistentVolumeReclaimPolicy": storage_class.get("reclaimPolicy", "Delete"),
            "claimRef": {"apiVersion": "v1", "kind": CLAIM.kind, **reference},
            "csi": {"driver": PROVISIONER, "volumeHandle": name},
        }
        with suppress(Conflict):
            await self._client.create(
                VOLUME(name, annotations={_MADE_BY: PROVISIONER}, spec=volume)
            )

    async def _expand(self, claim: Json) -> None:
        volume = await self._client.get(VOLUME, claim["spec"]["volumeName"])
        if volume and is_provisioned_here(volume):
            size = {"capacity": {"storage": claim["spec"]["resources"]["requests"]["storage"]}}
            await self._client.patch(volume, {"spec": size})
            await write_status(self._client, CLAIM, claim, size)

    async def _sync_volume(self, key: Key) -> None:
        volume = self._volumes.get(key)
        if volume and is_reclaimable(volume) and "deletionTimestamp" not in volume["metadata"]:
            await self._client.delete(volume)


def class_of(claim: Json) -> str:
    annotated = (
        claim["metadata"].get("annotations", {}).get("volume.beta.kubernetes.io/storage-class")
    )
    return str(annotated or claim["spec"].get("storageClassName", ""))


def is_provisioned_here(volume: Json) -> bool:
    return bool(volume["metadata"].get("annotations", {}).get(_MADE_BY) == PROVISIONER)


def is_reclaimable(volume: Json) -> bool:
    return (
        is_provisioned_here(volume)
        and volume["status"].get("phase") == "Released"
        and volume["spec"]["persistentVolumeReclaimPolicy"] == "Delete"
    )


def is_too_small(claim: Json) -> bool:
    size = claim["status"].get("capacity", {}).get("storage")
    return bool(size) and _bytes(size) < _bytes(claim["spec"]["resources"]["requests"]["storage"])


def _bytes(quantity: str) -> Decimal:
    """The value of a quantity that the server has accepted."""
    match = _QUANTITY.fullmatch(quantity)
    assert match
    number, binary, decimal = match.groups()
    return Decimal(number) * Decimal(1024 if binary else 1000) ** _POWERS.get(binary or decimal, 0)
