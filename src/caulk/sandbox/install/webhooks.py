"""Finds an installation's webhooks, and leaves out those that nothing in the sandbox serves."""

import copy
import re
from collections.abc import Callable, Iterator, Sequence

from caulk.formats.manifests import Manifest
from caulk.kube.codec import Json
from caulk.kube.kinds import Kind
from caulk.sandbox.install.program import namespace_of
from caulk.sandbox.install.services import selects

CRD = Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")
CONFIGURATIONS = (
    Kind("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration"),
    Kind("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration"),
)

_HOST = re.compile(r"https://(\[.*?\]|[^/:]+)")


def client_configs(obj: Json) -> Iterator[Json]:
    """Says how the server reaches each webhook of a configuration, or the one of a CRD."""
    match obj:
        case {
            "kind": CRD.kind,
            "spec": {"conversion": {"webhook": {"clientConfig": dict(config)}}},
        }:
            yield config
        case {"webhooks": list(hooks)} if is_configuration(obj):
            for hook in hooks:
                match hook:
                    case {"clientConfig": dict(config)}:
                        yield config


def is_configuration(obj: Json) -> bool:
    return any(obj["kind"] == each.kind for each in CONFIGURATIONS)


def is_called(obj: Json) -> bool:
    """Scaffolds leave a conversion webhook without a certificate on a CRD of one version."""
    return obj["kind"] != CRD.kind or len(obj["spec"]["versions"]) > 1


def without_unserved(
    manifests: Sequence[Manifest],
    running: Sequence[Manifest],
    hosts: Sequence[str],
    note: Callable[[str], None],
) -> list[Manifest]:
    """Copies the manifests, without webhooks that no `running` Deployment or host serves.

    Such a webhook would refuse every write that it matches, and an APIService without its server
    would stall garbage collection and the deletion of namespaces.
    """
    services = {
        (namespace_of(each.object), each.object["metadata"]["name"]): each.object
        for each in manifests
        if (each.object["apiVersion"], each.object["kind"]) == ("v1", "Service")
    }

    def why_unserved(config: Json) -> str | None:
        match config:
            # The server refuses any other form of URL, and says why.
            case {"url": str(url)} if (host := _HOST.match(url)) and host[1] not in hosts:
                return f"{host[1]} is outside the sandbox"
            # A Service that is not among the manifests may yet be made by the operator.
            case {"service": {"namespace": str(namespace), "name": str(name)}} if (
                service := services.get((namespace, name))
            ):
                if not any(_serves(each.object, service) for each in running):
                    return f"the Service {name} leads to no Deployment that is run"
        return None

    kept = []
    for manifest in manifests:
        obj, name = copy.deepcopy(manifest.object), manifest.object["metadata"]["name"]
        match obj:
            case {"kind": "APIService", "spec": {"service": dict()}}:
                note(f"The APIService {name} was left out: the sandbox has no aggregation layer.")
                continue
        for config in list(client_configs(obj)):
            if not (why := why_unserved(config)):
                continue
            if obj["kind"] == CRD.kind:
                note(f"{name} is served without its conversion webhook: {why}.")
                del obj["spec"]["conversion"]
            else:
                note(f"Webhooks of the {obj['kind']} {name} were left out: {why}.")
                obj["webhooks"] = [
                    hook
                    for hook in obj["webhooks"]
                    if not (isinstance(hook, dict) and hook.get("clientConfig") is config)
                ]
        kept.append(Manifest(obj, manifest.origin))
    return kept


def _serves(deployment: Json, service: Json) -> bool:
    match deployment:
        case {"spec": {"template": {"metadata": {"labels": dict(labels)}}}}:
            return selects(service, namespace_of(deployment), labels)
    return False
