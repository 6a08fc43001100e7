"""The real Crossplane on a sandbox, with its package manager, its RBAC manager and a registry.

Each program runs as its Deployment says, in a network that has only loopback.
docs/crossplane.md lists the variables that name the programs.
"""

import asyncio
import json
import os
import re
import shutil
import sys
from contextlib import AsyncExitStack, asynccontextmanager, closing
from pathlib import Path

import pytest
from yarl import URL

from caulk import Client, Kind
from caulk.kube import loop
from caulk.sandbox import install
from caulk.sandbox.control_plane import ControlPlane, wait_for_crds
from caulk.sandbox.install import probes, rights
from caulk.sandbox.loopback import HOST
from caulk.sandbox.proxy import Proxy
from caulk.sandbox.proxy.proxy import forbidden_listeners
from caulk.sandbox.workspace import Workspace
from tests.cli.commands import CAULK
from tests.crossplane.pods import Pods
from tests.managed.support import conditions, fresh

Provider = Kind("pkg.crossplane.io/v1", "Provider")
ProviderRevision = Kind("pkg.crossplane.io/v1", "ProviderRevision")
Function = Kind("pkg.crossplane.io/v1", "Function")
Deployment = Kind("apps/v1", "Deployment")
ClusterRoleBinding = Kind("rbac.authorization.k8s.io/v1", "ClusterRoleBinding")

REGISTRY = f"{HOST}:5000"
FUNCTION = "patch-and-transform"
ARGO_CD = ("CAULK_ARGOCD", "CAULK_REDIS")
UPSTREAM = ("CAULK_PROVIDER_ARGOCD", "CAULK_PROVIDER_ARGOCD_SOURCE")
PATIENCE = 150

_VALUES = {
    "webhooks": {"enabled": False},
    "leaderElection": False,
    "rbacManager": {"leaderElection": False},
    # The provider takes the default ports.
    "metrics": {"enabled": True, "port": 8090},
    "readiness": {"port": 8091},
}
_NO_WEBHOOKS = {"WEBHOOK_ENABLED": "false"}
"""Crossplane 1.20 reads another variable than its chart sets."""


def lacking(major, *more):
    """The variables that are not set, of those for Crossplane 1 or 2 and of `more`."""
    own = f"CAULK_CROSSPLANE_{major}"
    function = ["CAULK_PATCH_AND_TRANSFORM"] * (major > 1)
    return unset(own, f"{own}_SOURCE", "CAULK_CRANK", "CAULK_REGISTRY", *function, *more)


def unset(*variables):
    return [name for name in variables if not os.environ.get(name)]


def needs(major, *more):
    """A mark that skips a test unless `lacking` finds nothing."""
    names = lacking(major, *more)
    return pytest.mark.skipif(bool(names), reason=f"set {', '.join(names)}: see docs/crossplane.md")


def given(variable):
    return Path(os.environ[variable]).absolute()


def run(major, work, *arguments):
    """Returns what `await work(crossplane, *arguments)` does, in a process of its own."""
    with install.confined("helm", "kubectl") as worker:
        return worker.submit(_run, major, work, arguments).result()


def _run(major, work, arguments):
    async def main(plane):
        async with _running(plane, major) as crossplane:
            return await work(crossplane, *arguments)

    with ControlPlane(nodes=1) as plane:
        return loop.run(main(plane))


@asynccontextmanager
async def _running(plane, major):
    async with AsyncExitStack() as cleanup:
        client = await cleanup.enter_async_context(Client(plane.kubeconfig))
        proxy = await cleanup.enter_async_context(Proxy(plane))
        crossplane = Crossplane(major, plane, client, proxy, cleanup)
        try:
            await crossplane.start()
            yield crossplane
        except Exception:
            for name, each in crossplane.containers.items():
                print(f"The last output of {name}:\n{each.process.output[-3000:]}", file=sys.stderr)
            raise


class Crossplane:
    """It lies in the namespace `default`. Only providers go through `proxy`."""

    def __init__(self, major, plane, client, proxy, cleanup):
        self.major, self.plane, self.client, self.proxy = major, plane, client, proxy
        self.containers = {}
        self.refused = []
        """The rules that RBAC has refused a provider."""
        forbidden_listeners(proxy).append(
            lambda *refusal: self.refused.extend(rights.missing_rules(*refusal))
        )
        self._workspace = cleanup.enter_context(closing(Workspace()))
        self.folder = self._workspace.directory
        self._pods = Pods(plane, client, self.folder, [f"{FUNCTION}.default"], cleanup)

    async def start(self):
        store = {"filesystem": {"rootdirectory": str(self.folder / "registry")}}
        settings = {"version": "0.1", "storage": store, "http": {"addr": REGISTRY}}
        file = self._workspace.write("registry.json", json.dumps(settings).encode())
        self._workspace.start(given("CAULK_REGISTRY"), ["serve", str(file)])

        program = str(given(f"CAULK_CROSSPLANE_{self.major}"))
        source = given(f"CAULK_CROSSPLANE_{self.major}_SOURCE") / "cluster"
        values = self._workspace.write("values", json.dumps(_VALUES).encode())
        for each in install.read_installation(source / "charts/crossplane", [values]):
            await self.client.apply(each.object)

        async def container(deployment, name):
            found = await self.client.get(Deployment, deployment)
            files = {f"/{each}": source / each for each in ("crds", "webhookconfigurations")}
            command = install.Program([program], container=name, env=_NO_WEBHOOKS)
            made = await self._pods.container(found, command, files=files)
            return self.containers.setdefault(f"{deployment}/{name}", made)

        init = await container("crossplane", "crossplane-init")
        # It uses its CRDs as soon as it has made them, and counts on being restarted.
        assert await self._completes(init) or await self._completes(init), "its init has failed"
        await asyncio.to_thread(wait_for_crds, self.plane)
        (await container("crossplane", "crossplane")).process.start()
        manager = await container("crossplane-rbac-manager", "crossplane")
        self._pods.start_apart(manager, reaches=[URL(self.plane.url).port])

    async def _completes(self, container):
        container.process.start()
        while (status := container.process.program.status) is None:
            await asyncio.sleep(0.1)
        container.process.kill()
        return status == 0

    async def until(self, what, check):
        """Returns the first true result of `await check()`. Raises if a program ends first."""
        try:
            async with asyncio.timeout(PATIENCE):
                while not (found := await check()):
                    self._pods.tasks.check()
                    for each in self.containers.values():
                        each.process.check()
                    await asyncio.sleep(0.25)
        except TimeoutError:
            raise AssertionError(f"waited {PATIENCE} s for {what}") from None
        return found

    async def with_conditions(self, obj, *wanted):
        """The object, once all these conditions are True."""
        last = {}

        async def check():
            last["seen"] = now = await fresh(self.client, obj)
            said = conditions(now or {})
            return all(said.get(each, {}).get("status") == "True" for each in wanted) and now

        try:
            return await self.until(f"{obj['kind']} to be {' and '.join(wanted)}", check)
        except AssertionError as error:
            raise AssertionError(f"{error}: {last}") from None

    # Packages

    async def command(self, program, *arguments):
        return await asyncio.to_thread(self._workspace.run, program, arguments, "", PATIENCE)

    async def publish(self, folder, name):
        """Builds the folder with crank, and returns the package's address in the registry."""
        crank, file = given("CAULK_CRANK"), self.folder / f"{name.replace('/', '-')}.xpkg"
        address = f"{REGISTRY}/{name}:v1.0.0"
        roots = f"--package-root={folder}", f"--examples-root={folder}/examples"
        await self.command(crank, "xpkg", "build", *roots, f"--package-file={file}")
        await self.command(crank, "xpkg", "push", f"--package-files={file}", address)
        return address

    async def install_ours(self, *, command=("argocd", "package"), name="provider-argocd", **spec):
        """Packages a provider with caulk's `command`, and runs its Dockerfile's entry point."""
        folder = self.folder / f"caulk-{name}"
        await self.command(CAULK, *command, str(folder))
        dockerfile = (folder / "Dockerfile").read_text()
        entry_point = json.loads(re.search(r"(?m)^ENTRYPOINT (.*)", dockerfile)[1])
        assert entry_point[0] == "caulk"
        package = await self.publish(folder, f"caulk/{name}")
        if (archive := folder / "source.tar").exists():
            shutil.unpack_archive(archive, folder / "app")
            entry_point[2] = str(folder / "app" / entry_point[2])
        program = install.Program([str(CAULK), *entry_point[1:]], paths=[folder])
        return await self.install(name, package, program, **spec)

    async def install_upstreams(self, **spec):
        folder = self.folder / "upstream"
        shutil.copytree(
            given("CAULK_PROVIDER_ARGOCD_SOURCE") / "package", folder, dirs_exist_ok=True
        )
        package = await self.publish(folder, "crossplane-contrib/provider-argocd")
        program = install.Program([str(given("CAULK_PROVIDER_ARGOCD"))])
        return await self.install("provider-argocd", package, program, **spec)

    async def install(self, name, package, program, *, args=(), env=()):
        """Sets `spec.package` of a Provider, and runs the program in the pod that results.

        `args` and `env` go into its DeploymentRuntimeConfig. Returns the container.
        """
        own = {"name": "package-runtime", "args": [*args], "env": [*env]}
        template = {"spec": {"selector": {}, "template": {"spec": {"containers": [own]}}}}
        config = Kind("pkg.crossplane.io/v1beta1", "DeploymentRuntimeConfig")
        await self.client.apply(config(name, spec={"deploymentTemplate": template}))
        spec = {"package": package, "runtimeConfigRef": {"name": name}}
        provider = await self.client.apply(Provider(name, spec=spec))
        deployment = await self._deployment_of(provider)
        if before := self.containers.pop(name, None):
            await self.until("the old Deployment to go", lambda: self._has_gone(before))
            before.process.kill()
        await self.until("its role and CRDs", lambda: self._is_established(deployment))
        await asyncio.to_thread(wait_for_crds, self.plane)
        container = await self._pods.container(deployment, program, server=self.proxy.url)
        self.containers[name] = container
        container.process.start()
        await self.until("its metrics", lambda: probes.is_listening(8080))
        return container

    async def delete_inactive_revisions(self):
        """Does now what Crossplane does at a later upgrade, and waits for garbage collection."""
        revisions = await self.client.list(ProviderRevision)
        [old] = [each for each in revisions if each["spec"]["desiredState"] == "Inactive"]
        await self.client.delete(old, propagation="Foreground")

        async def has_gone():
            return await fresh(self.client, old) is None

        await self.until("the old revision to go", has_gone)

    async def install_function(self):
        """Installs function-patch-and-transform, under the name `FUNCTION`."""
        metadata = Kind("meta.pkg.crossplane.io/v1", "Function")(FUNCTION)
        (folder := self.folder / FUNCTION).mkdir()
        (folder / "crossplane.yaml").write_text(json.dumps(metadata))
        spec = {"package": await self.publish(folder, f"functions/{FUNCTION}")}
        deployment = await self._deployment_of(
            await self.client.apply(Function(FUNCTION, spec=spec))
        )
        program = install.Program([str(given("CAULK_PATCH_AND_TRANSFORM"))])
        self.containers[FUNCTION] = await self._pods.container(deployment, program)
        self._pods.start_apart(self.containers[FUNCTION], serves=[9443])

    async def _deployment_of(self, package):
        async def find():
            for each in await self.client.list(Deployment):
                image = each["spec"]["template"]["spec"]["containers"][0]["image"]
                if image == package["spec"]["package"]:
                    return each
            return None

        try:
            deployment = await self.until(f"the Deployment of {package['spec']['package']}", find)
        except AssertionError as error:
            raise AssertionError(f"{error}: {await fresh(self.client, package)}") from None
        await self.with_conditions(package, "Installed", "Healthy")
        return deployment

    async def _has_gone(self, container):
        account = container.pod.account  # It has the name of the Deployment.
        return await self.client.get(Deployment, account) is None

    async def _is_established(self, deployment):
        """Until then a provider exits, upstream's too, and the kubelet would restart it."""
        name = deployment["metadata"]["name"]
        binding = await self.client.get(ClusterRoleBinding, f"crossplane:provider:{name}:system")
        revision = await self.client.get(ProviderRevision, name)
        for each in revision["status"]["objectRefs"]:
            if each["kind"].endswith("Definition"):
                found = await self.client.get(Kind(each["apiVersion"], each["kind"]), each["name"])
                if conditions(found).get("Established", {}).get("status") != "True":
                    return False
        return bool(binding and binding.get("subjects"))

    # Compositions

    async def define(self, definition, composition):
        """Applies a CompositeResourceDefinition and a Composition, and waits for the new kind."""
        await self.with_conditions(await self.client.apply(definition), "Established")
        await self.client.apply(composition)
        await asyncio.to_thread(wait_for_crds, self.plane)
