"""Applies an installation's objects, in an order in which they work before the operator runs."""

import asyncio
import time
from collections.abc import Callable, Sequence

from caulk.formats.manifests import Manifest
from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError, UnknownKind, UsageError
from caulk.kube.kinds import Kind
from caulk.sandbox.control_plane import ControlPlane, wait_for_crds
from caulk.sandbox.install import cert_manager
from caulk.sandbox.install.cert_manager import CertManager
from caulk.sandbox.install.program import namespace_of
from caulk.sandbox.install.webhooks import CRD, is_configuration

NAMESPACE = Kind("v1", "Namespace")

_CATCHING_UP = 20
_WORKLOADS = ("Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Pod")


class Applier:
    def __init__(
        self,
        plane: ControlPlane,
        client: Client,
        certificates: CertManager,
        manifests: Sequence[Manifest],
        note: Callable[[str], None],
    ) -> None:
        self.applied: dict[str, Json] = {}
        """What the server made of each manifest, by `key_of`."""
        self.deferred: list[Manifest] = []
        """The objects that need a CRD or a conversion webhook of the running operator."""
        self._plane, self._client, self._certificates = plane, client, certificates
        self._manifests, self._note = manifests, note

    async def apply_most(self) -> None:
        """Applies all but the admission webhooks, which could refuse their own pod."""
        crds = [each for each in self._manifests if each.object["kind"] == CRD.kind]
        missing = cert_manager.missing_definitions(self._manifests)
        for crd in (*crds, *(Manifest(each, "cert-manager's CRDs") for each in missing)):
            await self.apply(crd)
        await asyncio.to_thread(wait_for_crds, self._plane)
        for each in self._manifests:
            namespace = NAMESPACE(namespace_of(each.object))
            if key_of(namespace) not in self.applied:
                await self.apply(Manifest(namespace, each.origin))
        rest = [each for each in self._manifests if not is_configuration(each.object)]
        rest = [each for each in rest if each.object["kind"] != CRD.kind]
        rest += self._certificates.secrets()
        for manifest in sorted(rest, key=lambda each: each.object["kind"] in _WORKLOADS):
            if not await self.apply(manifest, or_later=True):
                self.deferred.append(manifest)

    async def apply_webhooks(self) -> None:
        for manifest in self._manifests:
            if is_configuration(manifest.object):
                await self.apply(manifest)

    async def apply_deferred(self) -> None:
        deferred, self.deferred = self.deferred, []
        for manifest in deferred:
            try:
                await self._apply_past_webhooks(manifest)
            except UnknownKind:
                kind, name = manifest.object["kind"], manifest.object["metadata"]["name"]
                self._note(f"The {kind} {name} was left out, as nothing defines its kind.")

    async def _apply_past_webhooks(self, manifest: Manifest) -> None:
        """The server takes a moment to notice a new `caBundle`, and nothing shows when it has."""
        deadline = time.monotonic() + _CATCHING_UP
        while True:
            try:
                await self.apply(manifest)
                return
            except UsageError as error:
                if "x509" not in str(error) or time.monotonic() > deadline:
                    raise
            await asyncio.sleep(0.1)

    async def apply(self, manifest: Manifest, *, or_later: bool = False) -> bool:
        try:
            obj = await self._certificates.injected(manifest.object)
            self.applied[key_of(manifest.object)] = await self._client.apply(obj)
        except UnknownKind:
            if not or_later:
                raise
            return False
        except (ApiError, UsageError) as error:
            if not (or_later and "conversion webhook" in str(error)):
                raise UsageError(f"{manifest.origin}: {error}") from None
            return False
        return True


def key_of(obj: Json) -> str:
    metadata = obj["metadata"]
    return f"{obj['apiVersion']} {obj['kind']} {metadata.get('namespace') or ''}/{metadata['name']}"
