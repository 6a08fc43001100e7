"""Applying the manifests that ``--apply`` names: all of them, or, if one is wrong, none.

The server judges each in a dry run first. It cannot judge what lives in a namespace, or is of a
kind, that the same files bring. Those foundations are made early, and removed if the rest is wrong.
"""

import asyncio
import re
from collections.abc import Sequence
from contextlib import AsyncExitStack

from caulk.formats.manifests import Manifest
from caulk.kube.client import Client
from caulk.kube.codec import Json, intent
from caulk.kube.errors import (
    ApiError,
    Error,
    Forbidden,
    Throttled,
    Unauthorized,
    UnknownKind,
    UsageError,
)
from caulk.kube.kinds import Kind

CRD = "CustomResourceDefinition"

_NAMESPACE = Kind("v1", "Namespace")
_DEFINITION = Kind("apiextensions.k8s.io/v1", CRD)
_ESTABLISHING = 30
"""Seconds in which the server must begin to serve a CRD that it has accepted."""
_MISFIT = re.compile(r"failed to create typed patch object \(.*?\): (.*)", re.DOTALL)
"""The server's message for an unknown field or a wrong type, which comes with a misleading 500."""


def check(manifests: Sequence[Manifest]) -> None:
    """Finds what can be found wrong without a server."""
    for manifest in manifests:
        try:
            intent(manifest.object)
        except UsageError as error:
            raise UsageError(f"{manifest.origin}: {error}") from None


async def apply_all(client: Client, manifests: Sequence[Manifest]) -> None:
    foundations = [each for each in manifests if _kind(each) in (_NAMESPACE, _DEFINITION)]
    rest = [each for each in manifests if _kind(each) not in (_NAMESPACE, _DEFINITION)]
    for manifest in foundations:
        await _apply(client, manifest, dry_run=True)
    new = [each for each in foundations if await _live(client, each) is None]

    waiting = []
    for manifest in rest:
        if any(_stands_on(manifest, each, client.namespace) for each in new):
            waiting.append(manifest)
        else:
            await _apply(client, manifest, dry_run=True)
    async with AsyncExitStack() as undo:
        for manifest in new:
            undo.push_async_callback(client.delete, await _apply(client, manifest))
            await _until_served(client, manifest)
        for manifest in waiting:
            await _apply(client, manifest, dry_run=True)
        undo.pop_all()

    for manifest in (*foundations, *rest):
        await _apply(client, manifest)
        await _until_served(client, manifest)


def _kind(manifest: Manifest) -> Kind:
    return Kind(manifest.object["apiVersion"], manifest.object["kind"])


def _stands_on(manifest: Manifest, foundation: Manifest, default_namespace: str) -> bool:
    name: str = foundation.object["metadata"]["name"]
    if _kind(foundation) == _DEFINITION:
        return name.partition(".")[2] == _kind(manifest).group
    namespace: str = manifest.object["metadata"].get("namespace") or default_namespace
    return name == namespace


async def _live(client: Client, manifest: Manifest) -> Json | None:
    return await client.get(_kind(manifest), manifest.object["metadata"]["name"])


async def _apply(client: Client, manifest: Manifest, *, dry_run: bool = False) -> Json:
    try:
        return await client.apply(manifest.object, dry_run=dry_run)
    except (Forbidden, Throttled, Unauthorized) as error:
        # These errors are not the file's fault.
        raise Error(f"{manifest.origin}: {error}") from None
    except (ApiError, UnknownKind, UsageError) as error:
        raise UsageError(f"{manifest.origin}: {_cause(manifest, error)}") from None


def _cause(manifest: Manifest, error: Error) -> str:
    if isinstance(error, ApiError) and (misfit := _MISFIT.match(error.message)):
        return f"this does not fit the schema of {manifest.object['kind']}: {misfit[1]}"
    return str(error)


async def _until_served(client: Client, manifest: Manifest) -> None:
    if _kind(manifest) != _DEFINITION:
        return
    deadline = asyncio.get_running_loop().time() + _ESTABLISHING
    while asyncio.get_running_loop().time() < deadline:
        status = (await _live(client, manifest) or {}).get("status", {})
        conditions = {(c["type"], c["status"]): c for c in status.get("conditions") or ()}
        if clash := conditions.get(("NamesAccepted", "False")):
            raise UsageError(f"{manifest.origin}: {clash['message']}; give this CRD other names")
        if ("Established", "True") in conditions:
            return
        await asyncio.sleep(0.05)
    raise Error(f"{manifest.origin}: the server accepted this CRD, but does not serve it")
