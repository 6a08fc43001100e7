"""Having a control plane on this machine call an operator's webhooks: in a test, or a sandbox."""

import secrets
from contextlib import suppress
from functools import lru_cache
from typing import Any

from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError, Forbidden
from caulk.kube.kinds import Kind, resource_of
from caulk.kube.models import Resource
from caulk.kube.schemas.crd import crds
from caulk.runtime import manifests
from caulk.runtime.api.operator import Operator
from caulk.runtime.spec.operator import operator_spec
from caulk.runtime.spec.settings import Address, Settings
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.loopback import HOST, free_port
from caulk.testing.waiting import eventually

_SPARED = "kube-system"
_CRD = Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")
_PROBE = Kind("v1", "LimitRange")


class LocalWebhooks:
    """For an operator that serves no webhooks, this changes and installs nothing."""

    def __init__(self, app: Operator, control_plane: ControlPlane, settings: Settings) -> None:
        self.settings: dict[str, Any] = {}
        """The settings to override.

        The port is fixed, so that it stays the same after a restart.
        """
        self._name = f"{app.name}.{secrets.token_hex(4)}"
        self._configurations: list[Json] = []
        target = None
        if operator_spec(app).webhooks and Address.parse(settings.webhook_address):
            address = f"{HOST}:{free_port()}"
            folder = control_plane.directory / self._name
            identity = control_plane.authority.server(HOST)
            folder.mkdir()
            (folder / settings.webhook_cert_name).write_bytes(identity.certificate)
            (folder / settings.webhook_cert_key).write_bytes(identity.key)
            self.settings = {"webhook_address": address, "webhook_cert_path": folder}
            target = manifests.WebhookTarget(
                f"https://{address}", control_plane.authority.certificate
            )
            self._configurations = manifests.configurations(
                app, target, self._name, namespaces=settings.namespaces, spared=[_SPARED]
            )
        self.definitions = (
            manifests.definitions(app, target) if target else _crds(*operator_spec(app).defined)
        )
        """The operator's CRDs, to be installed before it starts. They must not be changed."""

    async def register(self, admin: Client) -> None:
        """Registers the admission webhooks, and waits until the API server starts to use them."""
        for configuration in self._configurations:
            webhooks = configuration["webhooks"]
            rejecting = _rejecting_webhook(
                self._probe_name(configuration), webhooks[0]["clientConfig"]
            )
            await admin.apply({**configuration, "webhooks": [*webhooks, rejecting]})
        await self._until(admin, active=True)

    async def remove(self, admin: Client) -> None:
        """Returns once the API server has stopped calling the webhooks.

        Converted kinds go too, or garbage collection and namespace deletion would hang on them.
        """
        for configuration in self._configurations:
            await admin.delete(configuration)
        await self._until(admin, active=False)
        for crd in self.definitions:
            if "conversion" in crd["spec"]:
                await _uninstall(admin, crd)

    def _probe_name(self, configuration: Json) -> str:
        return f"{configuration['kind'].lower()}.{self._name}"

    async def _until(self, admin: Client, *, active: bool) -> None:
        async def settled() -> bool:
            return all(
                [
                    await _probe_is_rejected(admin, self._probe_name(c)) == active
                    for c in self._configurations
                ]
            )

        await eventually(settled)


@lru_cache(maxsize=64)
def _crds(*resources: type[Resource]) -> list[Json]:
    """The CRDs of large models take longer to make than many tests take to run."""
    return crds(resources)


def _rejecting_webhook(name: str, client_config: Json) -> Json:
    """A webhook that rejects the probe of this name, which shows that the configuration is active.

    Its match condition fails to evaluate for that name, so the API server rejects the probe without
    making a call.
    """
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "resources": [resource_of(_PROBE)]}
    return {
        "name": "tripwire.testing.caulk.dev",
        "clientConfig": client_config,
        "rules": [{**rule, "operations": ["CREATE"]}],
        "matchConditions": [
            {"name": "probe", "expression": f"request.name == '{name}' && int(request.name) > 0"}
        ],
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }


async def _probe_is_rejected(admin: Client, name: str) -> bool:
    try:
        await admin.apply(_PROBE(name, namespace=_SPARED), dry_run=True)
    except Forbidden:
        return True
    return False


async def _uninstall(admin: Client, crd: Json) -> None:
    spec, name = crd["spec"], crd["metadata"]["name"]
    version = next(each["name"] for each in spec["versions"] if each["storage"])
    stored = Kind(f"{spec['group']}/{version}", spec["names"]["kind"])
    if await admin.get(_CRD, name) is None:
        return
    for obj in await admin.list(stored, namespace="*"):
        with suppress(ApiError):
            await admin.patch(obj, {"metadata": {"finalizers": None}})
            await admin.delete(obj)
    await admin.delete(_CRD(name))

    async def gone() -> bool:
        return await admin.get(_CRD, name) is None

    await eventually(gone)
