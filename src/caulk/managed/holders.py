"""Which namespace holds an outside resource, so that no other changes, uses or deletes it.

Names are unique only within a namespace, so two tenants easily mean the same outside resource. The
first to come records that on its object. Tenants can write that record themselves, so through a
ClusterProviderConfig it is never taken as a permit: a forged one stops both objects.
"""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import msgspec

from caulk.kube.codec import Json
from caulk.kube.errors import ConfigError, UsageError
from caulk.kube.kinds import Kind
from caulk.managed.configs import is_served
from caulk.managed.external import External, Observation, Use
from caulk.managed.location import location_in
from caulk.managed.models import EXTERNAL_NAME, Config, Resource
from caulk.managed.record import FINALIZER, HELD, ResourceRecord, encoded
from caulk.managed.tenancy import is_shared, values_at
from caulk.runtime.api import Context, Watch

_INDEX = "held"
_NAME = re.compile(r"[a-z0-9][-.a-z0-9]*")


class Held(msgspec.Struct):
    """The outside resource that an object holds."""

    uid: str
    """The object on which the record counts, which a copy is not."""
    config: tuple[str, str]
    """The kind and name of the config through which the resource was reached."""
    identity: Sequence[str]
    name: str


class Holders:
    """Looks up holders among the cached objects of all a provider's kinds, in both scopes."""

    def __init__(self, cluster_scoped: type[Config], namespaced: Sequence[type[Config]]) -> None:
        """Takes the configs of the cluster-scoped kinds, and those of the namespaced ones."""
        self.watches: dict[Kind, Watch[Any]] = {}
        self._cluster_scoped_config = cluster_scoped
        self._configs = {each.__kind__.kind: each for each in namespaced}
        self._kinds: dict[str, list[tuple[Kind, type[External[Any, Any]]]]] = {}
        self._claiming = WeakValueDictionary[tuple[str, str], asyncio.Lock]()

    def add_kind(self, model: type[Resource], external: type[External[Any, Any]]) -> None:
        kind = model.__kind__
        self._kinds.setdefault(kind.kind, []).append((kind, external))
        self.watches[kind] = Watch(kind, indexes={_INDEX: partial(_index_values, external)})

    async def claim(
        self,
        ctx: Context,
        config: Config,
        external: External[Any, Any],
        record: ResourceRecord,
        seen: Observation | None,
    ) -> None:
        """Records the resource as this namespace's, or raises if it is held elsewhere."""
        resource = external.resource
        own_config = not is_shared(config, resource)
        if seen and not own_config:
            await self._check_found_within(ctx, config, external, seen)
        kind = resource.__kind__.kind
        identity = [*external.identify(external.name, external.location)]
        if not identity[0]:
            return  # The outside has yet to choose a name.
        through = config.__kind__.kind, config.metadata.name
        observing = resource.spec.management_policies == ["Observe"]
        note = (
            ""
            if observing
            else encoded(Held(resource.metadata.uid, through, identity, external.name))
        )
        if observing and own_config:
            await record.save({HELD: note})
            return
        # A tenant with credentials of its own gains nothing by forging the record, so its record
        # counts against other tenants'. It still yields to a cluster-scoped object.
        established = own_config and record.notes.get(HELD, "") == note
        async with self._claiming.setdefault((kind, identity[0]), asyncio.Lock()):
            async for namespace, held in self._others(ctx, config, resource, kind, identity[0]):
                if _may_be_same(held.identity, identity) and not (established and namespace):
                    raise ConfigError(
                        f"the outside resource {external.name or identity[0]} is managed by a "
                        f"{kind} outside this namespace, so it was left alone"
                    )
            await record.save({HELD: note})

    async def check_uses(self, ctx: Context, config: Config, external: External[Any, Any]) -> None:
        """Raises if the spec names an outside resource that another namespace holds.

        What a cluster-scoped object manages belongs to no tenant, and all may use it.
        """
        for use in external.uses:
            if value := await self._held_elsewhere(ctx, config, external, use, external.parameters):
                raise ConfigError(
                    f"{use.path} names {value}, which is a {use.kind} of another namespace"
                )

    async def _check_found_within(
        self, ctx: Context, config: Config, external: External[Any, Any], seen: Observation
    ) -> None:
        """Raises if the resource lies within another namespace's, whatever the spec says.

        No object need stand for it: it may have been made by hand, or by the server.
        """
        for use in external.uses:
            for found in (seen.state, external.location) if use.within else ():
                if await self._held_elsewhere(ctx, config, external, use, found):
                    raise ConfigError(
                        f"the outside resource {external.name} is in a {use.kind} of another "
                        "namespace, so it was left alone"
                    )

    async def _held_elsewhere(
        self, ctx: Context, config: Config, external: External[Any, Any], use: Use, fields: Json
    ) -> str | None:
        """The first value at the path of `use` that names what another namespace holds."""
        for value in values_at(fields, use.path):
            if value and isinstance(value, str):
                others = self._others(ctx, config, external.resource, use.kind, use.identity(value))
                if any([namespace async for namespace, _ in others]):
                    return value
        return None

    async def _others(
        self, ctx: Context, config: Config, resource: Resource, kind: str, value: str
    ) -> AsyncIterator[tuple[str, Held]]:
        """Yields the holders on the config's server that are outside the resource's namespace."""
        if kind not in self._kinds:
            raise UsageError(f"uses names the kind {kind}, which this provider does not manage")
        for each, external in self._kinds[kind]:
            if not is_served(ctx, each):
                continue
            for other in await ctx.list(each, namespace="*", index=(_INDEX, value)):
                namespace = other["metadata"].get("namespace", "")
                held = _held_by(external, other)
                if held and namespace != resource.metadata.namespace:
                    theirs = await self._config(ctx, namespace, held)
                    if theirs and theirs.spec.server_identity() == config.spec.server_identity():
                        yield namespace, held

    async def _config(self, ctx: Context, namespace: str, held: Held) -> Config | None:
        kind, name = held.config
        model = self._configs.get(kind) if namespace else self._cluster_scoped_config
        if model is None or not is_served(ctx, model.__kind__) or not _NAME.fullmatch(name):
            return None  # A tenant may have written the record.
        return await ctx.get(model, name, namespace=namespace or None)


def _held_by(external: type[External[Any, Any]], obj: Json) -> Held | None:
    meta, spec = obj["metadata"], obj.get("spec") or {}
    notes = meta.get("annotations") or {}
    if spec.get("managementPolicies") == ["Observe"]:
        return None
    if meta.get("namespace"):
        try:
            held = msgspec.json.decode(notes[HELD], type=Held)
        except (KeyError, msgspec.DecodeError):
            return None
        return held if held.uid == meta["uid"] and held.identity else None
    # No tenant can write a cluster-scoped object, so it needs no record of its own.
    if FINALIZER not in meta.get("finalizers", ()):
        return None
    name = notes.get(EXTERNAL_NAME, "")
    identity = external.identify(name, location_in(notes, meta["uid"]).at)
    config = (spec.get("providerConfigRef") or {}).get("name", "default")
    return Held(meta["uid"], ("", config), identity, name)


def _index_values(external: type[External[Any, Any]], obj: Json) -> list[str]:
    held = _held_by(external, obj)
    return [held.identity[0], held.name] if held else []


def _may_be_same(one: Sequence[str], other: Sequence[str]) -> bool:
    return all(a == b or not (a and b) for a, b in zip(one, other, strict=False))
