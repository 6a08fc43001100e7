"""ProviderConfigs, which stay for as long as any managed resource names them.

Usages are kept for people and tools, but decide nothing: the garbage collector removes one before
its resource under foreground deletion, and a new resource has none yet.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from caulk.kube.codec import Json
from caulk.kube.errors import ConfigError, UnknownKind
from caulk.kube.kinds import Kind
from caulk.kube.models import ObjectMeta
from caulk.managed.connections import ConfigKey, ProviderConnections
from caulk.managed.models import Config, ConfigRef, Ref, Resource, Usage, UserRef
from caulk.runtime.api import Context, Controller, Operator, Wait, Watch
from caulk.runtime.library import CurrentPass, DeclaredKinds, controller_spec

IN_USE = "in-use.crossplane.io"
LABEL = "crossplane.io/provider-config"
KIND_LABEL = "crossplane.io/provider-config-kind"

_LONGEST_LABEL = 63


class Configs:
    """The configs of the cluster-scoped kinds, or those of the namespaced ones."""

    def __init__(
        self,
        app: Operator,
        models: Sequence[type[Config]],
        usage: type[Usage],
        connections: ProviderConnections,
    ) -> None:
        self.models = {each.__kind__.kind: each for each in models}
        self.usage = usage
        self.namespaced = usage.__kind__.scope == "Namespaced"
        """Whether the resources that use these configs are namespaced."""
        self._app = app
        self._connections = connections
        self._users: dict[Kind, Watch[Any]] = {}
        self._controllers = [self._controller(each) for each in models]

    def add_managed_kind(self, kind: Kind) -> None:
        self._users[kind] = Watch(kind, indexes={"config": self._index_value})
        for controller in self._controllers:
            controller_spec(controller).declared = DeclaredKinds.of(
                (), (), self._users.values(), ()
            )

    async def get(self, ctx: Context, resource: Resource) -> Config:
        ref = resource.spec.provider_config_ref
        kind = ref.kind if isinstance(ref, ConfigRef) else next(iter(self.models))
        if kind not in self.models:
            raise ConfigError(f"providerConfigRef.kind must be {' or '.join(self.models)}")
        if (config := await ctx.get(self.models[kind], ref.name)) is None:
            raise Wait(f"{kind} {ref.name} does not exist")
        return config

    async def check_not_deleting(self, ctx: Context, cached: Config) -> None:
        """Checks with a live read that a config can take a new resource.

        If it is deleted after this check, its users are counted after it too, and include this
        resource.
        """
        key = ConfigKey.of(cached)
        config = await ctx.get(type(cached), key.name, live=True)
        if config is None or config.metadata.deletion_timestamp:
            raise Wait(f"{key} is being deleted, and takes no new resources")
        if IN_USE not in config.metadata.finalizers:
            raise Wait(f"{key} does not have its finalizer yet")

    async def note_usage(self, ctx: Context, resource: Resource, config: Config) -> None:
        meta, kind, key = resource.metadata, resource.__kind__, ConfigKey.of(config)
        labels = {LABEL: key.name[:_LONGEST_LABEL].rstrip("-.")}
        named = {"name": key.name}
        if self.namespaced:
            labels[KIND_LABEL] = named["kind"] = key.kind
        ref = ConfigRef(kind=key.kind, name=key.name) if self.namespaced else Ref(name=key.name)
        usage = await ctx.create(
            self.usage(
                metadata=ObjectMeta(name=meta.uid, labels=labels),
                provider_config_ref=ref,
                resource_ref=UserRef(api_version=kind.api_version, kind=kind.kind, name=meta.name),
            ),
            adopt=True,
        )
        if any(getattr(usage.provider_config_ref, field) != named[field] for field in named):
            await ctx.patch(usage, {"metadata": {"labels": labels}, "providerConfigRef": named})

    def _controller(self, model: type[Config]) -> Controller[Config]:
        name = controller_name(model.__kind__)
        controller = self._app.controller(model, name=name, finalizer=IN_USE)
        spec = controller_spec(controller)
        spec.writes_ready = False
        spec.starts_with = (self.usage.__kind__, model.__kind__) if self.namespaced else ()
        controller.reconcile(self._reconcile)
        controller.finalize(self._finalize)
        return controller

    async def _reconcile(self, config: Config, ctx: Context) -> None:
        key = ConfigKey.of(config)
        self._connections.close(ctx, key, unless=config.spec)
        config.status.users = await self._count(ctx, key)

    async def _finalize(self, config: Config, ctx: Context) -> None:
        key = ConfigKey.of(config)
        config.status.users = await self._count(ctx, key) or await self._count_live(ctx, key)
        if config.status.users:
            message = f"managed resources still name this {key.kind}"
            ctx.condition("Terminating", True, "InUse", message)
            raise Wait(message)
        self._connections.close(ctx, key)

    async def _count(self, ctx: Context, key: ConfigKey) -> int:
        index = "config", (key.kind, key.name)
        kinds = [kind for kind in self._users if not self.namespaced or is_served(ctx, kind)]
        return sum([len(await ctx.list(kind, index=index)) for kind in kinds])

    async def _count_live(self, ctx: Context, key: ConfigKey) -> int:
        """Counts the users on the server, since the cache may not have the newest yet."""
        watched = CurrentPass.of(ctx).cache.namespaces if self.namespaced else ()
        count = 0
        for kind in self._users:
            for namespace in [key.namespace] if key.namespace else watched or ["*"]:
                with suppress(UnknownKind):  # A kind without a CRD has no objects.
                    found = await self._app.client.list(kind, namespace=namespace)
                    count += sum(self._index_value(each) == (key.kind, key.name) for each in found)
        return count

    def _index_value(self, resource: Json) -> tuple[str, str]:
        """The kind and name of the config that a resource names. The last model is the default."""
        ref, default = (
            (resource.get("spec") or {}).get("providerConfigRef") or {},
            [*self.models][-1],
        )
        return ref.get("kind", default) if self.namespaced else default, ref.get("name", "default")


def controller_name(kind: Kind) -> str:
    """A twin has the name of its cluster-scoped kind, so its controller's name gets a prefix."""
    return f"{'namespaced-' if kind.scope == 'Namespaced' else ''}{kind.kind.lower()}"


def is_served(ctx: Context, kind: Kind) -> bool:
    """Whether the kind is known to be installed, with the scope that it was declared with."""
    endpoint = CurrentPass.of(ctx).cache.api.discovery.known(kind)
    return endpoint is not None and endpoint.namespaced == (kind.scope == "Namespaced")
