"""Tests run against the stand-in, or against the real server that CAULK_TEST_ARGOCD names."""

import os
from contextlib import AsyncExitStack
from pathlib import Path

import aiohttp
import pytest

import caulk
from tests.argocd import stand_in
from tests.argocd.front import Front, forwarding, serving, standing_in
from tests.argocd.support import Argo
from tests.argocd.swagger import Swagger
from tests.argocd.targets import make_repository, targets
from tests.argocd.tenants import Tenant

REAL = os.environ.get("CAULK_TEST_ARGOCD")
UPSTREAM = Path(__file__).parents[3] / "shared" / "upstream" / "argocd"


def pytest_generate_tests(metafunc):
    if "generation" in metafunc.fixturenames:
        both = "both_generations" in metafunc.fixturenames
        metafunc.parametrize("generation", ["real"] if REAL else ["recent", "older"][: 1 + both])


@pytest.fixture
def both_generations():
    """Asks for the test to be run against an older server too, which hides less."""


@pytest.fixture(scope="session")
def upstream():
    if not UPSTREAM.exists():
        pytest.skip(f"needs upstream's CRDs, examples and swagger.json in {UPSTREAM}")
    return UPSTREAM


@pytest.fixture(scope="session")
def swagger():
    return Swagger(UPSTREAM / "argo-cd/assets/swagger.json") if UPSTREAM.exists() else None


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    return make_repository(tmp_path_factory.mktemp("git")) if REAL else None


@pytest.fixture
async def argo(generation, kube, swagger, repository):
    async with AsyncExitStack() as stack:
        if REAL:
            session = await stack.enter_async_context(aiohttp.ClientSession())
            fake, front = None, Front(forwarding(session, REAL), swagger)
            tokens = [os.environ[f"CAULK_TEST_ARGOCD_{x}"] for x in ("TOKEN", "POWERLESS_TOKEN")]
        else:
            fake = stand_in.StandIn(recent=generation == "recent")
            front = Front(standing_in(fake), swagger)
            tokens = [stand_in.TOKEN, stand_in.POWERLESS_TOKEN]
        address = await stack.enter_async_context(serving(front.handle))
        target = await stack.enter_async_context(serving(targets(repository)))
        yield Argo(kube, front, address, *tokens, f"http://{target}/{kube.namespace}", fake)
    assert front.faults == []


@pytest.fixture
async def tenants(argo, kube, control_plane):
    async with AsyncExitStack() as stack:
        made = []
        for name in (f"{kube.namespace}-ann", f"{kube.namespace}-bob"):
            await kube.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
            client = caulk.Client(control_plane.kubeconfig, namespace=name, field_manager="test")
            made.append(Tenant(argo, await stack.enter_async_context(client)))
        yield made
