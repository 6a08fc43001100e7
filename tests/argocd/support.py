"""One test's Argo CD, and objects to put in it. Names are unique, since a real one is shared."""

from dataclasses import dataclass

import caulk
from caulk.argocd.app import build
from caulk.testing import eventually
from tests.argocd.front import Call, Front
from tests.argocd.stand_in import StandIn
from tests.managed.support import put_secret


def _kind(group, name):
    return caulk.Kind(f"{group}argocd.crossplane.io/v1alpha1", name)


ProviderConfig = _kind("", "ProviderConfig")
Usage = _kind("", "ProviderConfigUsage")
Cluster = _kind("cluster.", "Cluster")
Repository = _kind("repositories.", "Repository")
Project = _kind("projects.", "Project")
Token = _kind("projects.", "Token")
Application = _kind("applications.", "Application")
ApplicationSet = _kind("applicationsets.", "ApplicationSet")

GCP = {
    "command": "argocd-k8s-auth",
    "args": ["gcp"],
    "apiVersion": "client.authentication.k8s.io/v1beta1",
}
ANYWHERE = {"sourceRepos": ["*"], "destinations": [{"server": "*", "namespace": "*"}]}


@dataclass
class Argo:
    kube: caulk.Client
    front: Front
    address: str
    token: str
    powerless_token: str
    target: str
    """The URL under which there are clusters and Git repositories."""
    stand_in: StandIn | None

    @property
    def name(self):
        return self.kube.namespace

    async def start(self, operate, *, poll=0.2, timeout=60):
        running = await operate(
            build(poll=poll, timeout=timeout), namespaces=[], admin=True, check_permissions=False
        )
        self.config = await self.configure()
        await running.quiet()  # or it may hear of a resource before its config
        return running

    async def configure(self, name="default", token=None, **spec):
        ref = await put_secret(self.kube, f"token-{name}", token or self.token)
        login = {"credentials": {"source": "Secret", "secretRef": ref}}
        spec = {"serverAddr": self.address, "plainText": True, **login, **spec}
        return await self.kube.apply(ProviderConfig(name, spec=spec))

    async def make(self, kind, parameters, name="", metadata=None, **spec):
        spec = {"forProvider": parameters, **spec}
        return await self.kube.create(kind(self.name + name, metadata=metadata or {}, spec=spec))

    def cluster(self, path="", **parameters):
        return {"server": f"{self.target}/cluster{path}", "config": {}, **parameters}

    def deployment(self, **parameters):
        return {
            "project": "default",
            "destination": {"server": self.cluster()["server"], "namespace": "default"},
            "source": {"repoURL": f"{self.target}/apps.git", "path": "app"},
            **parameters,
        }

    async def ask(self, method, *path, body=None, token=None, **query):
        """A status and a body, behind the provider's back."""
        return await self.front.backend(Call(method, [*path], query, body, token or self.token))

    async def do(self, method, *path, **options):
        status, body = await self.ask(method, *path, **options)
        assert status == 200, body
        return body

    async def polls(self, count, collection=None):
        def reads():
            return sum(c.method == "GET" and collection in (None, c.path[0]) for c in calls)

        calls = self.front.calls
        goal = reads() + count
        await eventually(lambda: reads() >= goal, timeout=80)

    async def writes_become(self, *expected):
        """Waits for these writes, and then for long enough to see that no more follow."""
        __tracebackhide__ = True
        await eventually(lambda: len(self.front.writes) >= len(expected))
        await self.polls(4)
        assert self.front.writes == [*expected]
        bodies = [call.body for call in self.front.calls if call.method != "GET"]
        self.front.calls.clear()
        return bodies[-1] if bodies else None


async def issued(argo):
    return (await argo.do("GET", "projects", argo.name))["spec"]["roles"][0].get("jwtTokens", [])
