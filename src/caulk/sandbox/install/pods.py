"""The pod that a command runs as: one that Kubernetes has made of the operator's Deployment."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError, UsageError
from caulk.kube.kinds import Kind
from caulk.sandbox.install.references import POD, References
from caulk.sandbox.install.volumes import Volumes

_ACCOUNT = Kind("v1", "ServiceAccount")
_NODE = Kind("v1", "Node")
_REPLICA_SET = Kind("apps/v1", "ReplicaSet")
_TOKEN_SECONDS = 365 * 24 * 3600
_TIMEOUT = 60


class Pod:
    """A pod's object, its service account and its volumes."""

    def __init__(
        self,
        obj: Json,
        client: Client,
        references: References,
        folder: Path,
        authority: bytes,
        note: Callable[[str], None],
    ) -> None:
        self.object = obj
        self.namespace: str = obj["metadata"]["namespace"]
        self.account: str = obj["spec"].get("serviceAccountName") or "default"
        self.tokens: dict[str, str] = {}
        """The tokens that were issued for it, by audience."""
        self.volumes = Volumes(folder, references, authority, self.token, note)
        self._client, self._references = client, references

    async def refresh(self) -> None:
        """Takes up changes to its labels and annotations. If it is deleted, the command runs on."""
        name = self.object["metadata"]["name"]
        self.object = await self._references.get(POD, self.namespace, name) or self.object

    async def wants_login(self) -> bool:
        account = await self._references.get(_ACCOUNT, self.namespace, self.account) or {}
        field = "automountServiceAccountToken"
        return bool(self.object["spec"].get(field, account.get(field, True)))

    async def token(self, audience: str = "") -> str:
        if audience not in self.tokens:
            path = (
                f"/api/v1/namespaces/{self.namespace}/serviceaccounts/{quote(self.account)}/token"
            )
            spec = {"expirationSeconds": _TOKEN_SECONDS, "audiences": [audience] * bool(audience)}
            granted = await self._client.request("POST", path, {"spec": spec})
            self.tokens[audience] = granted["status"]["token"]
        return self.tokens[audience]


async def pod_of(client: Client, deployment: Json) -> Json:
    """Waits for a pod of an applied Deployment. Where none would come, it makes one."""
    name, namespace = deployment["metadata"]["name"], deployment["metadata"]["namespace"]
    template = deployment["spec"]["template"]
    account = template["spec"].get("serviceAccountName") or "default"
    if account == "default":
        await client.apply(_ACCOUNT(account, namespace=namespace))
    elif not await client.get(_ACCOUNT, account, namespace=namespace):
        raise UsageError(
            f"the Deployment {name} runs as the ServiceAccount {namespace}/{account}, "
            "which the installation does not have: give it to --apply"
        )
    if deployment["spec"]["replicas"] and await client.list(_NODE):
        return await _scheduled(client, deployment)
    metadata = template["metadata"] | {"name": f"{name[:55]}-sandbox", "namespace": namespace}
    try:
        return await client.apply(POD("", spec=template["spec"]) | {"metadata": metadata})
    except ApiError as error:
        raise UsageError(f"the Deployment {name} gets no pod: {error}") from None


async def _scheduled(client: Client, deployment: Json) -> Json:
    """The first pod that the scheduler has decided on, whether or not it found a node."""
    name, namespace = deployment["metadata"]["name"], deployment["metadata"]["namespace"]
    deadline, refusal = time.monotonic() + _TIMEOUT, f"none was made in {_TIMEOUT} s"
    while time.monotonic() < deadline:
        sets = _owned(await client.list(_REPLICA_SET, namespace=namespace), [deployment])
        for pod in _owned(await client.list(POD, namespace=namespace), sets):
            if pod["spec"].get("nodeName") or pod["status"].get("conditions"):
                return pod
        failures = [c["message"] for each in sets for c in each["status"].get("conditions", ())]
        # The server may not have seen a new account yet, or the controller a new quota.
        if failures and not any(each in failures[0] for each in ("not found", "status unknown")):
            refusal = failures[0]
            break
        refusal = failures[0] if failures else refusal
        await asyncio.sleep(0.05)
    raise UsageError(f"the Deployment {name} gets no pod: {refusal}")


def _owned(objects: list[Json], owners: list[Json]) -> list[Json]:
    uids = {each["metadata"]["uid"] for each in owners}
    return [
        each
        for each in objects
        if any(owner["uid"] in uids for owner in each["metadata"].get("ownerReferences", ()))
    ]
