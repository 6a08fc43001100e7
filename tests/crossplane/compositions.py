"""Compositions of Argo CD's managed resources, in the form that each Crossplane takes."""

from caulk import Kind
from tests.argocd.support import GCP, Cluster, Project
from tests.crossplane.real import FUNCTION

CONFIG = "argocd-provider"

Registration = Kind("platform.example.com/v1", "Registration")
Composition = Kind("apiextensions.crossplane.io/v1", "Composition")


def twin(kind):
    """The namespaced kind that corresponds to a cluster-scoped one."""
    return Kind(kind.api_version.replace("argocd.", "m.argocd."), kind.kind)


def definition(major, *, namespaced):
    spec = {"type": "object", "properties": {"endpoint": {"type": "string"}}}
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
    scope = {"scope": "Namespaced" if namespaced else "Cluster"} if major > 1 else {}
    return Kind(f"apiextensions.crossplane.io/v{major}", "CompositeResourceDefinition")(
        f"registrations.{Registration.group}",
        spec={
            "group": Registration.group,
            "names": {"kind": Registration.kind, "plural": "registrations"},
            "versions": [{"name": "v1", "served": True, "referenceable": True, "schema": schema}],
            **scope,
        },
    )


def composition(major, *, namespaced, with_project):
    """Registers a cluster, and optionally a Project that has it as its destination."""
    resources = [_cluster(namespaced), *([_project(namespaced)] if with_project else ())]
    spec = {"resources": resources}
    if major > 1:  # Crossplane 2 has moved patches into a function.
        given = {"apiVersion": "pt.fn.crossplane.io/v1beta1", "kind": "Resources", **spec}
        step = {"step": "patch", "functionRef": {"name": FUNCTION}, "input": given}
        spec = {"mode": "Pipeline", "pipeline": [step]}
    spec["compositeTypeRef"] = {"apiVersion": Registration.api_version, "kind": Registration.kind}
    return Composition("registration", spec=spec)


def _cluster(namespaced):
    """The Cluster of provider-argocd's report on memory. Argo CD hides its CA and its command."""
    authority = {"key": "clusterCA"} | ({} if namespaced else {"namespace": "default"})
    tls = {"insecure": False, "caDataSecretRef": authority}
    parameters = {"config": {"tlsClientConfig": tls, "execProviderConfig": GCP}}
    copied = {
        "metadata.name": "metadata.name",
        "spec.forProvider.name": "metadata.name",
        "spec.forProvider.server": "spec.endpoint",
        "spec.forProvider.config.tlsClientConfig.caDataSecretRef.name": "metadata.name",
    }
    return _resource(Cluster, parameters, copied, namespaced)


def _project(namespaced):
    """Crossplane replaces a list whole, and so removes whatever a provider adds to an item."""
    parameters = {"sourceRepos": ["*"], "destinations": [{"namespace": "*"}]}
    copied = {
        "metadata.name": "metadata.name",
        "spec.forProvider.destinations[0].serverRef.name": "metadata.name",
    }
    return _resource(Project, parameters, copied, namespaced)


def _resource(kind, parameters, copied, namespaced):
    """`copied` gives the composite's field from which each field of the resource is patched."""
    kind = twin(kind) if namespaced else kind
    config = {"name": CONFIG} | ({"kind": "ProviderConfig"} if namespaced else {})
    base = {"apiVersion": kind.api_version, "kind": kind.kind}
    base["spec"] = {"providerConfigRef": config, "forProvider": parameters}
    patches = [
        {"type": "FromCompositeFieldPath", "fromFieldPath": source, "toFieldPath": field}
        for field, source in copied.items()
    ]
    return {"name": kind.kind.lower(), "base": base, "patches": patches}
