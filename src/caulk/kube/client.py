"""The client that users hold: typed verbs on one API server, with no cache."""

import builtins
import logging
import os
from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import aclosing
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Generic, Literal, Self, TypeVar, cast, overload

from caulk.kube.api import Api, Propagation, Selection
from caulk.kube.codec import Json, decode, intent, plain
from caulk.kube.errors import Misfit, UsageError
from caulk.kube.http.transport import Transport
from caulk.kube.kinds import Kind, KindLike, kind_of, model_of
from caulk.kube.limits import Limits
from caulk.kube.login.config import Config
from caulk.kube.login.kubeconfig import load_config
from caulk.kube.raw import raw_request
from caulk.kube.selectors import Fields, FieldSelector, Labels, LabelSelector
from caulk.kube.watch import Watcher, changes
from caulk.kube.wire import Key

T = TypeVar("T")

log = logging.getLogger("caulk.kube")

ALL_NAMESPACES = "*"

before_opening: ContextVar[Callable[[], None] | None] = ContextVar("before_opening", default=None)
"""Called as a client opens. The runtime uses it to refuse one inside a pass."""

_SET_BY_SERVER = ("managedFields", "creationTimestamp", "generation", "selfLink")


@dataclass(frozen=True, slots=True)
class Change(Generic[T]):
    """One step of `Client.watch`."""

    type: Literal["ADDED", "MODIFIED", "DELETED"]
    object: T


class Client:
    """A connection to one cluster, for scripts, tests and services::

        async with caulk.Client() as client:
            pods = await client.list(Pod, labels={"app": "web"})

    It finds the cluster as kubectl does, unless `kubeconfig` names a file. `namespace` is used
    where a call or an object names none, and is the kubeconfig's by default.
    """

    def __init__(
        self,
        kubeconfig: str | os.PathLike[str] | Config | None = None,
        *,
        context: str | None = None,
        namespace: str | None = None,
        field_manager: str = "caulk",
        limits: Limits = Limits(),  # noqa: B008 (immutable)
    ) -> None:
        if not isinstance(config := kubeconfig, Config):
            config = load_config(config, context=context)
        self.namespace = namespace or config.namespace
        self.server = config.server
        self._manager = field_manager
        self._api = Api(Transport(config, limits, user_agent=field_manager), limits)

    async def __aenter__(self) -> Self:
        if check := before_opening.get():
            check()
        await self._api.transport.open()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._api.transport.close()

    @overload
    async def get(self, kind: type[T], name: str, *, namespace: str | None = None) -> T | None: ...
    @overload
    async def get(self, kind: Kind, name: str, *, namespace: str | None = None) -> Json | None: ...
    async def get(self, kind: KindLike, name: str, *, namespace: str | None = None) -> Any:
        """Returns the object, or `None` if it does not exist."""
        found = await self._api.get(kind_of(kind), Key(namespace or self.namespace, name))
        return None if found is None else decode(kind, found.body)

    @overload
    async def list(
        self,
        kind: type[T],
        *,
        namespace: str | None = None,
        labels: Labels = None,
        fields: Fields = None,
    ) -> builtins.list[T]: ...
    @overload
    async def list(
        self,
        kind: Kind,
        *,
        namespace: str | None = None,
        labels: Labels = None,
        fields: Fields = None,
    ) -> builtins.list[Json]: ...
    async def list(
        self,
        kind: KindLike,
        *,
        namespace: str | None = None,
        labels: Labels = None,
        fields: Fields = None,
    ) -> builtins.list[Any]:
        """Lists the matching objects as of one moment. ``namespace="*"`` means all namespaces."""
        found = await self._api.list(self._select(kind, namespace, labels, fields))
        return [decode(kind, document.body) for document in found]

    @overload
    def watch(
        self,
        kind: type[T],
        *,
        namespace: str | None = None,
        labels: Labels = None,
        fields: Fields = None,
    ) -> AsyncGenerator[Change[T]]: ...
    @overload
    def watch(
        self,
        kind: Kind,
        *,
        namespace: str | None = None,
        labels: Labels = None,
        fields: Fields = None,
    ) -> AsyncGenerator[Change[Json]]: ...
    async def watch(
        self,
        kind: KindLike,
        *,
        namespace: str | None = None,
        labels: Labels = None,
        fields: Fields = None,
    ) -> AsyncGenerator[Change[Any]]:
        """Yields each matching object as ``ADDED``, and then every change, until you stop.

        A failure before the first list is raised. After it, failures are logged and waited out,
        and what was missed meanwhile is made up for, which takes a copy of each object's JSON.
        An object that does not fit its model is logged and skipped.
        To leave early and close the connection at once, use `contextlib.aclosing`.
        """
        watcher = Watcher(self._api, self._select(kind, namespace, labels, fields))
        async with aclosing(changes(watcher)) as steps:
            async for what, document in steps:
                try:
                    obj = decode(kind, document.body)
                except Misfit as error:
                    log.warning("Skipped: %s", str(error))
                else:
                    yield Change(what, obj)

    async def create(self, obj: T) -> T:
        """Makes a new object. Raises `Conflict` if its name is taken."""
        model, kind, key, body = await self._address(obj)
        made = await self._api.create(kind, key.namespace, body, manager=self._manager)
        return cast(T, decode(model, made.body))

    async def apply(
        self,
        obj: T,
        *,
        force: bool = True,
        dry_run: bool = False,
        subresource: Literal["", "status"] = "",
    ) -> T:
        """Creates or updates an object by server-side apply. Give every wanted field each time.

        Fields that this client's field manager applied before and now leaves out are removed.
        Without `force`, a field that another manager has set differently raises `Conflict`.
        """
        model, kind, key, body = await self._address(obj)
        for field in _SET_BY_SERVER:
            body["metadata"].pop(field, None)
        applied = await self._api.patch(
            kind,
            key,
            body,
            manager=self._manager,
            how="apply",
            force=force,
            dry_run=dry_run,
            subresource=subresource,
        )
        return cast(T, decode(model, applied.body))

    async def patch(
        self,
        obj: T,
        patch: Mapping[str, Any] | builtins.list[Any],
        *,
        if_unchanged: bool = False,
        subresource: Literal["", "status"] = "",
    ) -> T:
        """Edits an object with a merge patch or, given a list, a JSON Patch.

        If `obj` came from the server, its UID is checked, so that a later object of the same name
        is not patched. The server skips that check for a status. With `if_unchanged`, any change
        since `obj` was read raises `Conflict`.
        """
        model, kind, key, body = await self._address(obj)
        guards = preconditions(body["metadata"], if_unchanged=if_unchanged)
        said = plain(patch)
        if isinstance(said, dict):
            said["metadata"] = {**(said.get("metadata") or {}), **guards}
        else:
            said[:0] = [
                {"op": "add", "path": f"/metadata/{k}", "value": v} for k, v in guards.items()
            ]
        patched = await self._api.patch(
            kind,
            key,
            said,
            manager=self._manager,
            how="merge" if isinstance(said, dict) else "json",
            subresource=subresource,
        )
        return cast(T, decode(model, patched.body))

    async def replace(self, obj: Json) -> Json:
        """Overwrites an object with this one, unless it has changed since this one was read."""
        if not isinstance(obj, dict):
            raise UsageError(
                f"replacing would drop the fields that {type(obj).__name__} lacks: "
                "use patch or apply, or read the object as a dict with caulk.Kind"
            )
        model, kind, key, body = await self._address(obj)
        replaced = await self._api.replace(kind, key, body, manager=self._manager)
        return cast(Json, decode(model, replaced.body))

    async def delete(self, obj: object, *, propagation: Propagation = "Background") -> None:
        """Deletes an object, if it is there.

        If `obj` came from the server, its UID is checked: a later object of the same name raises
        `Conflict`, and is not deleted.
        """
        _, kind, key, body = await self._address(obj)
        uid = body["metadata"].get("uid", "")
        await self._api.delete(kind, key, uid=uid, propagation=propagation)

    async def request(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        query: Mapping[str, str] | None = None,
        content_type: str = "application/json",
    ) -> Any:
        """Any other request, such as an eviction or a pod's log. Returns JSON, or else text."""
        return await raw_request(self._api.transport, method, path, body, query, content_type)

    def _select(
        self, kind: KindLike, namespace: str | None, labels: Labels, fields: Fields
    ) -> Selection:
        namespace = "" if namespace == ALL_NAMESPACES else namespace or self.namespace
        return Selection(
            kind_of(kind), namespace, LabelSelector.of(labels), FieldSelector.of(fields)
        )

    async def _address(self, obj: object) -> tuple[KindLike, Kind, Key, Json]:
        model, body = model_of(obj), intent(obj)
        kind, metadata = kind_of(model), body["metadata"]
        namespaced = (await self._api.endpoint(kind)).namespaced
        namespace = (metadata.get("namespace") or self.namespace) if namespaced else ""
        return model, kind, Key(namespace, metadata.get("name", "")), body


def preconditions(metadata: Mapping[str, Any], *, if_unchanged: bool) -> Json:
    """The metadata that ties a patch to one object, or to one version of it."""
    if if_unchanged and not metadata.get("resourceVersion"):
        raise UsageError("if_unchanged needs an object that was read from the server")
    fields = ("uid", "resourceVersion") if if_unchanged else ("uid",)
    return {field: metadata[field] for field in fields if metadata.get(field)}


def api_of(client: Client) -> Api:
    """Returns the `Api` that a client wraps, for use by the rest of caulk."""
    return client._api  # noqa: SLF001 (unwraps the public class)
