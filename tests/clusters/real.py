"""Cluster API's own programs for tests, by the variables that docs/clusters.md lists."""

import os
from pathlib import Path

import pytest

import caulk
from caulk.clusters.scale.cluster_api import ClusterApiRelease
from caulk.kube import loop
from caulk.sandbox import install
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.proxy import Proxy

VARIABLES = ("CAULK_CAPI_SOURCE", "CAULK_CAPI_CORE", "CAULK_CAPI_BOOTSTRAP")


def release():
    """Skips the test if the programs have not been named."""
    if missing := [name for name in VARIABLES if not os.environ.get(name)]:
        pytest.skip(f"set {' and '.join(missing)}")
    return ClusterApiRelease(*(Path(os.environ[name]).absolute() for name in VARIABLES))


def program(variable):
    """Skips the test if that further program has not been named."""
    if not os.environ.get(variable):
        pytest.skip(f"set {variable}")
    return Path(os.environ[variable]).absolute()


def confined(scenario, *arguments):
    """Runs `await scenario(proxy, kube, release, *arguments)` in a private network.

    It runs in another process, so it must be a module's own function. The sandbox has Cluster
    API's CRDs, and `kube` works in the namespace ``default``.
    """
    found = release()
    with install.confined("helm") as worker:
        return worker.submit(_run, scenario, found, *arguments).result()


def _run(scenario, found, *arguments):
    async def work(plane):
        async with Proxy(plane) as proxy, caulk.Client(plane.kubeconfig) as kube:
            return await scenario(proxy, kube, found, *arguments)

    with ControlPlane(crds=found.crds()) as plane:
        return loop.run(work(plane))
