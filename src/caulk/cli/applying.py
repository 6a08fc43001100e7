"""Applying the manifests that ``--apply`` names: all of them, or, if one is wrong, none."""

import asyncio
from collections.abc import Sequence

from caulk.formats.manifests import Manifest
from caulk.kube.client import Client
from caulk.kube.codec import intent
from caulk.kube.errors import ApiError, NotFound, UnknownKind, UsageError
from caulk.kube.kinds import kind_of, model_of

CRD = "CustomResourceDefinition"


def check(manifests: Sequence[Manifest]) -> None:
    for manifest in manifests:
        try:
            intent(manifest.object)
        except UsageError as error:
            raise UsageError(f"{manifest.origin}: {error}") from None


async def apply_all(client: Client, manifests: Sequence[Manifest]) -> None:
    """What stands on a namespace or CRD from the same files can be judged only once that exists."""
    first = [each for each in manifests if each.object["kind"] in ("Namespace", CRD)]
    provided = {each.object["metadata"]["name"] for each in first}
    for manifest in manifests:
        obj = manifest.object
        kind = kind_of(model_of(obj))
        needs = (
            obj["metadata"].get("namespace"),
            *(n for n in provided if n.endswith(f".{kind.group}")),
        )
        await _apply(client, manifest, dry_run=True, excused=not provided.isdisjoint(needs))
    for manifest in (*first, *(each for each in manifests if each not in first)):
        await _apply(client, manifest, dry_run=False, excused=False)
        if manifest.object["kind"] == CRD:
            await _established(client, manifest)


async def _apply(client: Client, manifest: Manifest, *, dry_run: bool, excused: bool) -> None:
    try:
        await client.apply(manifest.object, dry_run=dry_run)
    except (ApiError, UnknownKind, UsageError) as error:
        if not (excused and isinstance(error, (NotFound, UnknownKind))):
            raise UsageError(f"{manifest.origin}: {error}") from None


async def _established(client: Client, manifest: Manifest) -> None:
    crd = manifest.object
    for _ in range(600):
        live = await client.get(model_of(crd), crd["metadata"]["name"]) or {}
        conditions = live.get("status", {}).get("conditions") or ()
        if any((each["type"], each["status"]) == ("Established", "True") for each in conditions):
            return
        await asyncio.sleep(0.05)
    raise UsageError(f"{manifest.origin}: the server accepted this CRD, but does not serve it")
