"""Namespaces that each belong to a tenant, and the namespaced kinds."""

from dataclasses import dataclass

import caulk
from tests.argocd.support import Argo
from tests.managed.support import put_secret


def _kind(group, name):
    return caulk.Kind(f"{group}m.argocd.crossplane.io/v1alpha1", name)


ProviderConfig = _kind("", "ProviderConfig")
ClusterProviderConfig = _kind("", "ClusterProviderConfig")
Usage = _kind("", "ProviderConfigUsage")
Cluster = _kind("cluster.", "Cluster")
Repository = _kind("repositories.", "Repository")
Project = _kind("projects.", "Project")
Token = _kind("projects.", "Token")
Application = _kind("applications.", "Application")
ApplicationSet = _kind("applicationsets.", "ApplicationSet")

OWN = {"providerConfigRef": {"kind": "ProviderConfig", "name": "default"}}


@dataclass
class Tenant:
    argo: Argo
    kube: caulk.Client

    @property
    def namespace(self):
        return self.kube.namespace

    async def secret(self, name, value):
        """Returns a reference without a namespace."""
        await put_secret(self.kube, name, value)
        return {"name": name, "key": "value"}

    async def configure(self, token=None, name="default", **spec):
        ref = await self.secret("token", token or self.argo.token)
        login = {"credentials": {"source": "Secret", "secretRef": ref}}
        spec = {"serverAddr": self.argo.address, "plainText": True, **login, **spec}
        return await self.kube.apply(ProviderConfig(name, spec=spec))

    async def make(self, kind, parameters, name="", metadata=None, **spec):
        spec = {"forProvider": parameters, **spec}
        obj = kind(self.argo.name + name, metadata=metadata or {}, spec=spec)
        return await self.kube.create(obj)


async def share(argo, **spec):
    """Makes the default ClusterProviderConfig, whose Secret is in no tenant's namespace."""
    ref = await put_secret(argo.kube, "shared-token", argo.token)
    login = {"credentials": {"source": "Secret", "secretRef": ref}}
    spec = {"serverAddr": argo.address, "plainText": True, **login, **spec}
    return await argo.kube.apply(ClusterProviderConfig("default", spec=spec))
