"""Applies the user's manifests to the sandbox, and stands in for the controllers that it lacks."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from caulk.formats.manifests import Manifest
from caulk.formats.merge_patch import merged
from caulk.kube.client import Client
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError, Conflict, Invalid, NotFound, UnknownKind, UsageError
from caulk.kube.kinds import Kind
from caulk.soak import samples
from caulk.soak.scenario import FakeStatus

NAMESPACE = Kind("v1", "Namespace")
CRD = Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")

_UNREACHABLE = ("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration", "APIService")
_FIELD = re.compile(r"\{([\w.]+)\}")


def definitions(manifests: Sequence[Manifest], note: Callable[[str], None]) -> list[Json]:
    """Picks out the CRDs, which must be installed before the garbage collector starts."""
    crds = []
    for manifest in manifests:
        match crd := manifest.object:
            case {"kind": CRD.kind, "spec": {"conversion": {"strategy": "Webhook"}}}:
                note(f"{crd['metadata']['name']} is served without its conversion webhook.")
                crds.append(merged(crd, {"spec": {"conversion": None}}))
            case {"kind": CRD.kind}:
                crds.append(crd)
    return crds


async def apply_manifests(
    client: Client,
    manifests: Sequence[Manifest],
    given: Sequence[Manifest],
    note: Callable[[str], None],
) -> list[Json]:
    """Applies the manifests, with namespaces for the `given` samples too, and returns them."""
    await make_namespaces(client, [*manifests, *given])
    applied = []
    for manifest in manifests:
        kind, name = manifest.object["kind"], manifest.object["metadata"]["name"]
        if kind in _UNREACHABLE:
            note(f"The {kind} {name} was left out, as no Service can be reached in the sandbox.")
        elif kind != CRD.kind:
            applied.append(await _apply(client, manifest))
    return applied


async def make_namespaces(client: Client, manifests: Sequence[Manifest]) -> None:
    for namespace in filter(None, {each.object["metadata"].get("namespace") for each in manifests}):
        await _apply(client, Manifest(NAMESPACE(namespace), f"the namespace {namespace}"))


async def check_samples(client: Client, given: Sequence[Manifest]) -> bool:
    """Tries the samples in a dry run, and returns whether the server insists on their own names."""

    async def dry_run(*, rename: bool) -> None:
        for sample in given:
            (copy,) = samples.copy([sample.object], rename=rename)
            await _apply(client, Manifest(copy, sample.origin), dry_run=True)

    try:
        await dry_run(rename=True)
    except UsageError:
        await dry_run(rename=False)
        return True
    return False


async def _apply(client: Client, manifest: Manifest, *, dry_run: bool = False) -> Json:
    try:
        return await client.apply(manifest.object, dry_run=dry_run)
    except UnknownKind:
        kind = samples.kind_of(manifest.object)
        raise UsageError(f"{manifest.origin}: {kind} has no CRD: give that to --apply") from None
    except (ApiError, UsageError) as error:
        raise UsageError(f"{manifest.origin}: {error}") from None


async def fake_status(
    client: Client, fakes: Sequence[FakeStatus], obj: Json, note: Callable[[str], None]
) -> None:
    """Writes the scenario's status to an object, as a kubelet or another controller would."""
    for fake in fakes:
        if fake.kind != obj["kind"]:
            continue
        status = _filled(fake.status, obj)
        if merged(obj.get("status"), status) != obj.get("status"):
            try:
                with suppress(NotFound, Conflict):
                    await client.patch(obj, {"status": status}, subresource="status")
            except Invalid as error:
                causes = "; ".join(f"{each.field}: {each.message}" for each in error.causes)
                note(f"The server refused the scenario's status for a {fake.kind}: {causes}")


def _filled(value: Any, obj: Json) -> Any:
    """Returns the value with each ``"{spec.replicas}"`` replaced by that field of the object."""
    match value:
        case dict():
            return {key: _filled(inner, obj) for key, inner in value.items()}
        case list():
            return [_filled(each, obj) for each in value]
        case str() if field := _FIELD.fullmatch(value):
            found: Any = obj
            for key in field[1].split("."):
                found = found.get(key) if isinstance(found, dict) else None
            return found
    return value
