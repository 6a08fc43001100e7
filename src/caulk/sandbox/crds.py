"""Installs custom resource definitions, and waits until they can be used."""

import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from caulk.kube.discovery import AGGREGATED_TYPES
from caulk.kube.errors import UsageError
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.loopback import LoopbackServer

Crd = Mapping[str, Any]

_CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
_TIMEOUT = 60
_LONG_AGO = "2000-01-01T00:00:00Z"


def apply(api: LoopbackServer, crds: Sequence[Crd]) -> dict[str, tuple[str, int]]:
    """Applies CRDs. Returns the UID and generation of each, which tell whether it changed."""
    paths = [_path(crd) for crd in crds]
    return versions_of([_apply(api, path, crd) for path, crd in zip(paths, crds, strict=True)])


def versions_of(crds: Sequence[Crd]) -> dict[str, tuple[str, int]]:
    metadata = (crd["metadata"] for crd in crds)
    return {each["name"]: (each["uid"], each["generation"]) for each in metadata}


def existing(api: LoopbackServer) -> list[Crd]:
    """The metadata of the CRDs that the server has, but for those that are being deleted."""
    accept = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
    return [
        {"kind": "CustomResourceDefinition", "metadata": each["metadata"]}
        for each in api.call("GET", _CRDS, accept=accept)["items"] or ()
        if "deletionTimestamp" not in each["metadata"]
    ]


def wait_until_served(api: LoopbackServer, crds: Sequence[Crd]) -> None:
    for crd in crds:
        name = crd["metadata"]["name"]
        for _ in _attempts(f"the CRD {name} was not established and in discovery"):
            current = api.call("GET", _path(crd))
            if _established(current) and _discovered(api, current):
                _backdate(api, current)
                break


def _apply(api: LoopbackServer, path: str, crd: Crd) -> Crd:
    for _ in _attempts(f"the earlier CRD {crd['metadata']['name']} was still being deleted"):
        applied: Crd = api.call(
            "PATCH",
            f"{path}?fieldManager=caulk-sandbox&force=true",
            crd,
            content_type="application/apply-patch+yaml",
        )
        if "deletionTimestamp" not in applied["metadata"]:
            break
    return applied


def _established(crd: Crd) -> bool:
    conditions = {each["type"]: each for each in crd["status"].get("conditions") or ()}
    names = conditions.get("NamesAccepted", {})
    if names.get("status") == "False":
        raise SandboxError(f"the CRD {crd['metadata']['name']} was refused: {names['message']}")
    return bool(conditions.get("Established", {}).get("status") == "True")


def _discovered(api: LoopbackServer, crd: Crd) -> bool:
    spec = crd["spec"]
    listed = {
        version["version"]
        for group in api.call("GET", "/apis", accept=AGGREGATED_TYPES)["items"]
        if group["metadata"]["name"] == spec["group"]
        for version in group["versions"]
        for resource in version.get("resources", ())
        if resource["resource"] == spec["names"]["plural"]
    }
    served = {version["name"] for version in spec["versions"] if version["served"]}
    return listed == served and all(api.answers(f"/apis/{spec['group']}/{v}") for v in served)


def _backdate(api: LoopbackServer, crd: Crd) -> None:
    """Makes a CRD look long established, to avoid a delay that is meant for clusters of servers.

    The API server stalls each create for 2 s during a CRD's first 5 s, so that others can catch up.
    """
    for index, condition in enumerate(crd["status"]["conditions"]):
        if condition["type"] == "Established":
            at = f"/status/conditions/{index}/lastTransitionTime"
            patch = [{"op": "replace", "path": at, "value": _LONG_AGO}]
            path = f"{_path(crd)}/status?fieldManager=caulk-sandbox"
            api.call("PATCH", path, patch, content_type="application/json-patch+json")


def _path(crd: Crd) -> str:
    match crd:
        case {"kind": "CustomResourceDefinition", "metadata": {"name": str(name)}}:
            return f"{_CRDS}/{quote(name, safe='')}"
    raise UsageError("install takes a list of CustomResourceDefinitions, each a dict with a name")


def _attempts(failure: str) -> Iterator[None]:
    deadline = time.monotonic() + _TIMEOUT
    while time.monotonic() < deadline:
        yield
        time.sleep(0.02)
    raise SandboxError(f"{failure} after {_TIMEOUT} s")
