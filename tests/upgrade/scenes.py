"""For each part of caulk that stores something: how it is run, and what it is given at first.

A scene has the namespace of its name, and another with ``-annex``. The same code runs when objects
are saved and when they are taken over.
"""

import asyncio
import base64
import json
import socket
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

import caulk
from caulk.argocd import app as argocd_app
from caulk.cli.scaffold.chart_project import definition
from caulk.clusters import app as clusters_app
from caulk.clusters.api import definitions as cluster_api
from caulk.clusters.provider import app as provider_app
from caulk.formats.manifests import read_manifests
from caulk.helm.operator import app as helm_app
from caulk.helm.operator.watches import read_watches
from caulk.runtime.manifests import definitions
from caulk.testing import eventually
from tests.argocd import stand_in, tenants
from tests.argocd import support as argo
from tests.argocd.front import Front, serving, standing_in
from tests.fleet.fake import secret
from tests.helm.support import program
from tests.managed.support import put_secret
from tests.support import ConfigMap, Secret
from tests.upgrade import backup, shops

HERE = Path(__file__).parent

Lease = caulk.Kind("coordination.k8s.io/v1", "Lease")
Shop = shops.Shop.__kind__
Sign = caulk.Kind("upgrade.caulk.dev/v1", "Sign")
Banner = caulk.Kind("upgrade.caulk.dev/v1", "Banner")
Cluster = caulk.Kind("cluster.x-k8s.io/v1beta2", "Cluster")

PASSWORD = Secret(
    "password",
    namespace="argocd",
    metadata={"uid": "00000000-0000-4000-8000-000000000002", "resourceVersion": "2"},
    type="Opaque",
    data={"value": base64.b64encode(b"not a real password").decode()},
)
"""A hash covers its resource version, so it is the first object in every etcd."""
_TENANTS_LOGIN = {"name": "login", "key": "value"}


class Scene:
    name: str
    crds: list
    first_release = "0.1.0"

    def __init__(self, plane, kube):
        self.plane, self.kube, self.apps = plane, kube, []
        self.outside = {}
        """What is kept beyond Kubernetes, as JSON."""

    async def objects(self):
        """All but the test's own, which differ each time."""
        kinds = [ConfigMap, Secret, Lease, *backup.kinds_of(self.crds)]
        found = await backup.take(self.kube, kinds, self.name)
        return {key: obj for key, obj in found.items() if key != "Secret runtime/branch"}

    async def quiet(self):
        for app in [*self.apps, *self.apps[:-1]]:
            await app.quiet(timeout=60)

    @asynccontextmanager
    async def _operating(self, app, **settings):
        settings = {"namespaces": [self.name, f"{self.name}-annex"], **settings}
        leading = {"leader_elect": True, "leader_election_namespace": self.name}
        quick = {"check_permissions": False, "guards": False}
        self.apps.append(app)
        async with app.running(
            caulk.Settings(kubeconfig=self.plane.kubeconfig, **leading, **quick, **settings)
        ):
            yield


class Runtime(Scene):
    name = "runtime"
    crds = caulk.crds([shops.Shop])

    @asynccontextmanager
    async def running(self):
        """Its one remote cluster is its own, under another name."""
        await self.kube.apply(secret("branch", self.plane.kubeconfig.read_bytes()))
        self.finalized = []
        async with self._operating(shops.build(self.finalized), selector="tier in (b,a),!old"):
            yield

    async def begin(self):
        spec = {"shelves": ["tea", "Jam & Honey"], "motto": "Always open"}
        await self.kube.create(Shop("corner", labels={"tier": "a"}, spec=spec))


class Helm(Scene):
    name = "helm"
    crds = [definition(Sign)]
    entry = {"kind": Sign.kind, "chart": str(HERE / "chart")}
    LONG = "a-sign-whose-name-is-longer-than-any-that-helm-allows-a-release"

    @asynccontextmanager
    async def running(self):
        self.helm = helm = await asyncio.to_thread(program, "3")
        file = self.plane.directory / "watches.yaml"
        file.write_text(json.dumps([{"group": Sign.group, "version": "v1", **self.entry}]))
        watches = await asyncio.to_thread(read_watches, file, helm)
        async with self._operating(helm_app.build(watches, helm.path, helm_app.HelmOptions())):
            yield

    async def begin(self):
        await self.kube.create(Sign(self.LONG, spec={"text": "Geöffnet", "size": 10_000_000}))


class Hooks(Helm):
    """A release with a delete hook, which was installed with operator-sdk's reading of a list."""

    name = "hooks"
    crds = [definition(Banner)]
    first_release = "0.2.0"
    entry = {
        "kind": Banner.kind,
        "chart": str(HERE / "hooked"),
        "overrideValues": {"colours": "{red,blue}"},
    }

    async def begin(self):
        where = [f"--kubeconfig={self.plane.kubeconfig}", f"--namespace={self.name}"]
        install = ["install", "sale", self.entry["chart"], "--set-string=colours={red,blue}"]
        await asyncio.to_thread(subprocess.check_output, [self.helm.path, *install, *where])
        await self.kube.create(Banner("sale", spec={"text": "Half price"}))


class Argocd(Scene):
    name = "argocd"
    crds = definitions(argocd_app.build())

    @asynccontextmanager
    async def running(self):
        self.server = server = stand_in.StandIn(recent=True)
        if saved := self.outside:
            server.clusters, server.objects = saved["clusters"], saved["objects"]
            server.repositories = {tuple(key): each for key, each in saved["repositories"]}
        self.front = Front(standing_in(server))
        async with serving(self.front.handle) as address:
            await self._configure(address)
            async with self._operating(argocd_app.build(), namespaces=[]):
                yield
        repositories = [[[*key], each] for key, each in server.repositories.items()]
        self.outside = {
            "clusters": server.clusters,
            "objects": server.objects,
            "repositories": repositories,
        }

    async def _configure(self, address):
        login = await put_secret(self.kube, "login", stand_in.TOKEN)
        credentials = {"source": "Secret", "secretRef": login}
        spec = {"serverAddr": address, "plainText": True, "credentials": credentials}
        await self.kube.apply(argo.ProviderConfig("default", spec=spec))
        self._own_spec = spec | {"credentials": credentials | {"secretRef": _TENANTS_LOGIN}}
        if await self.kube.get(tenants.ProviderConfig, "default"):
            await self.kube.apply(tenants.ProviderConfig("default", spec=self._own_spec))

    async def begin(self):
        password = {"name": "password", "namespace": self.name, "key": "value"}
        config = {"bearerTokenSecretRef": password, "execProviderConfig": argo.GCP}
        server, git = "https://prod.example.com", "https://git.example.com/apps.git"
        deployment = {
            "project": "team",
            "destination": {"serverRef": {"name": "prod"}, "namespace": "default"},
            "source": {"repoURL": git, "path": "app"},
        }
        generated = {
            "generators": [{"list": {"elements": [{"name": "a"}]}}],
            "template": {"metadata": {"name": "{{name}}"}, "spec": deployment},
        }
        await self.kube.apply(tenants.ProviderConfig("default", spec=self._own_spec))
        published = {"writeConnectionSecretToRef": {"name": "ci", "namespace": self.name}}
        for kind, name, parameters, more in [
            (argo.Cluster, "prod", {"server": server, "labels": {"a": "b"}, "config": config}, {}),
            (argo.Repository, "apps", {"repo": git, "username": "ci", "passwordRef": password}, {}),
            (argo.Project, "team", {**argo.ANYWHERE, "roles": [{"name": "ci"}]}, {}),
            (argo.Token, "ci", {"projectRef": {"name": "team"}, "role": "ci"}, published),
            (argo.Application, "shop", {**deployment, "deleteCascade": False}, {}),
            (argo.ApplicationSet, "shops", generated, {}),
            (tenants.Repository, "own", {"repo": f"{git}/own"}, tenants.OWN),
        ]:
            await self.kube.create(kind(name, spec={"forProvider": parameters, **more}))
            await eventually(lambda kind=kind, name=name: holds(self.kube, kind, name, "Ready"))
        # Or its status would lack the token until the next poll.
        look = {"annotations": {"crossplane.io/reconcile-requested-at": "now"}}
        await self.kube.patch(argo.Project("team"), {"metadata": look})


class Clusters(Scene):
    name = "clusters"
    crds = cluster_api.own()
    PORT = 19443
    """A hash covers it. It is below those that the sandbox, the provider and the kernel choose."""

    @asynccontextmanager
    async def running(self):
        helm = await asyncio.to_thread(program, "3")
        await eventually(self._port_is_free, timeout=120)  # another run of the tests may have it
        async with self._operating(provider_app.build()):
            await self.quiet()
            async with self._operating(clusters_app.build(helm.path)):
                yield

    async def begin(self):
        for each in read_manifests(HERE.parents[1] / "examples" / "clusters.yaml"):
            if (obj := each.object)["kind"] == "DevClusterTemplate":
                endpoint = {"host": "127.0.0.1", "port": self.PORT}
                obj["spec"]["template"]["spec"]["controlPlaneEndpoint"] = endpoint
            elif obj["kind"] == "DevMachineTemplate":
                obj["spec"]["template"]["spec"]["backend"]["inMemory"] = {}
            await self.kube.create(obj)
        await eventually(lambda: self.has_workers(2), timeout=60)

    async def has_workers(self, count):
        workers = (await self.kube.get(Cluster, "demo")).get("status", {}).get("workers", {})
        counted = workers.get("replicas") == workers.get("availableReplicas") == count
        return counted and await holds(self.kube, Cluster, "demo", "Available")

    def _port_is_free(self):
        try:
            socket.create_server(("127.0.0.1", self.PORT)).close()
        except OSError:
            return False
        return True


SCENES = [Runtime, Helm, Hooks, Argocd, Clusters]
CRDS = [crd for scene in SCENES for crd in scene.crds]


async def holds(kube, kind, name, condition):
    conditions = (await kube.get(kind, name)).get("status", {}).get("conditions", ())
    return any((each["type"], each["status"]) == (condition, "True") for each in conditions)


@asynccontextmanager
async def staged(scene, plane):
    async with caulk.Client(plane.kubeconfig, namespace=scene.name, field_manager="user") as kube:
        for name in (scene.name, f"{scene.name}-annex"):
            await kube.apply(caulk.Kind("v1", "Namespace")(name))
        yield scene(plane, kube)
