"""ProviderConfigs, which stay for as long as any managed resource names them.

Usages are kept for people and tools, but decide nothing: the garbage collector removes one before
its resource under foreground deletion, and a new resource has none yet.
"""

import types
from typing import Any, cast

from caulk.kube.codec import Json
from caulk.kube.kinds import Kind
from caulk.kube.models import ObjectMeta
from caulk.managed.connections import ProviderConnections
from caulk.managed.models import Config, Ref, Resource, Usage, UserRef
from caulk.runtime.api import Context, Operator, Wait, Watch
from caulk.runtime.library import DeclaredKinds, controller_spec

IN_USE = "in-use.crossplane.io"
LABEL = "crossplane.io/provider-config"

_LONGEST_LABEL = 63


class Configs:
    def __init__(
        self, app: Operator, model: type[Config], connections: ProviderConnections
    ) -> None:
        self.model = model
        self.usage = _usage_kind(model)
        self._app = app
        self._connections = connections
        self._users: list[Kind] = []
        self._controller = app.controller(model, finalizer=IN_USE)
        controller_spec(self._controller).writes_ready = False
        self._controller.reconcile(self._reconcile)
        self._controller.finalize(self._finalize)

    def add_managed_kind(self, kind: Kind) -> None:
        self._users.append(kind)
        watches = [Watch(each, indexes={"config": _config_name}) for each in self._users]
        controller_spec(self._controller).declared = DeclaredKinds.of((), (), watches, ())

    async def get(self, ctx: Context, resource: Resource) -> Config:
        name = resource.spec.provider_config_ref.name
        if (config := await ctx.get(self.model, name)) is None:
            raise Wait(f"ProviderConfig {name} does not exist")
        return config

    async def check_not_deleting(self, ctx: Context, name: str) -> None:
        """Checks with a live read that a ProviderConfig can take a new resource.

        If it is deleted after this check, its users are counted after it too, and include this
        resource.
        """
        config = await ctx.get(self.model, name, live=True)
        if config is None or config.metadata.deletion_timestamp:
            raise Wait(f"ProviderConfig {name} is being deleted, and takes no new resources")
        if IN_USE not in config.metadata.finalizers:
            raise Wait(f"ProviderConfig {name} does not have its finalizer yet")

    async def note_usage(self, ctx: Context, resource: Resource) -> None:
        meta, kind, name = (
            resource.metadata,
            resource.__kind__,
            resource.spec.provider_config_ref.name,
        )
        labels = {LABEL: name[:_LONGEST_LABEL].rstrip("-.")}
        usage = await ctx.create(
            self.usage(
                metadata=ObjectMeta(name=meta.uid, labels=labels),
                provider_config_ref=Ref(name=name),
                resource_ref=UserRef(api_version=kind.api_version, kind=kind.kind, name=meta.name),
            ),
            adopt=True,
        )
        if usage.provider_config_ref.name != name:
            moved = {"metadata": {"labels": labels}, "providerConfigRef": {"name": name}}
            await ctx.patch(usage, moved)

    async def _reconcile(self, config: Config, ctx: Context) -> None:
        self._connections.close(ctx, config.metadata.name, unless=config.spec)
        config.status.users = await self._count(ctx, config.metadata.name)

    async def _finalize(self, config: Config, ctx: Context) -> None:
        name = config.metadata.name
        config.status.users = await self._count(ctx, name) or await self._count_live(name)
        if config.status.users:
            message = "managed resources still name this ProviderConfig"
            ctx.condition("Terminating", True, "InUse", message)
            raise Wait(message)
        self._connections.close(ctx, name)

    async def _count(self, ctx: Context, name: str) -> int:
        return sum([len(await ctx.list(kind, index=("config", name))) for kind in self._users])

    async def _count_live(self, name: str) -> int:
        """Counts the users on the server, since the cache may not have the newest yet."""
        count = 0
        for kind in self._users:
            count += sum(_config_name(each) == name for each in await self._app.client.list(kind))
        return count


def _config_name(resource: Json) -> Any:
    return ((resource.get("spec") or {}).get("providerConfigRef") or {}).get("name", "default")


def _usage_kind(config: type[Config]) -> type[Usage]:
    kind, definition = config.__kind__, config.__definition__
    options = {"api": kind.api_version, "scope": "Cluster", "define": True}
    options["categories"] = definition.categories if definition else ()
    body = {"__doc__": Usage.__doc__, "__module__": __name__}
    made = types.new_class(f"{kind.kind}Usage", (Usage,), options, lambda ns: ns.update(body))
    return cast(type[Usage], made)
