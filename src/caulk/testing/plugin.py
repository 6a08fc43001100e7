"""The fixtures. pytest loads this wherever caulk is installed, so it starts nothing unasked."""

import functools
import inspect
import secrets
import warnings
from collections.abc import AsyncIterator, Callable, Generator, Iterator
from contextlib import nullcontext
from typing import Any

import pytest

from caulk.kube.client import Client
from caulk.runtime.spec.faces import unwrap
from caulk.sandbox.control_plane import ControlPlane, nodes_of
from caulk.sandbox.nodes.nodes import Nodes, checkpoint
from caulk.sandbox.proxy import Proxy
from caulk.testing.running import Operate
from caulk.testing.session import Session
from caulk.testing.unseen import Unseen
from caulk.testing.workloads import running_workloads

_SESSION = pytest.StashKey[Session]()
_WITH_NODES = "nodes"


def _session(config: pytest.Config) -> Session:
    if _SESSION not in config.stash:
        config.stash[_SESSION] = Session(config)
    return config.stash[_SESSION]


def _async_fixture(function: Callable[..., AsyncIterator[Any]]) -> Any:
    try:
        import pytest_asyncio
    except ImportError:

        def missing() -> None:
            pytest.fail("this fixture needs pytest-asyncio: install caulk[test]", pytrace=False)

        return pytest.fixture(missing, name=function.__name__)
    return pytest_asyncio.fixture(function)


@pytest.fixture(scope="session")
def control_plane(request: pytest.FixtureRequest) -> ControlPlane:
    """A real etcd, API server and garbage collector, shared by all tests.

    Tests that use `nodes` share another, on which pods run.
    """
    session = _session(request.config)
    if getattr(request, "param", None) != _WITH_NODES:
        return session.redirect.start()
    session.redirect.lead_to(session.with_nodes)
    return session.with_nodes


@pytest.fixture
def _caulk_nodes() -> None:
    """Marks the tests that use caulk's `nodes`, and not a fixture of the user's with that name."""


@pytest.fixture
def nodes(control_plane: ControlPlane, _caulk_nodes: None) -> Iterator[Nodes]:
    """Three simulated nodes, on which workloads become ready. Rules end with the test."""
    restore = checkpoint(control_plane.nodes)
    yield control_plane.nodes
    restore()


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """With a parameter, pytest sets up again every fixture that was made for the other plane."""
    if "_caulk_nodes" in metafunc.fixturenames and _uses_our_control_plane(metafunc):
        hidden = getattr(pytest, "HIDDEN_PARAM", _WITH_NODES)  # since pytest 8.4
        metafunc.parametrize("control_plane", [_WITH_NODES], indirect=True, ids=[hidden])


def _uses_our_control_plane(metafunc: pytest.Metafunc) -> bool:
    """A user's fixture of that name replaces ours, unless it takes ours as an argument."""
    _, *overrides = metafunc._arg2fixturedefs["control_plane"]  # noqa: SLF001 (no public way)
    return all("control_plane" in each.argnames for each in overrides)


@pytest.fixture(autouse=True)
def _caulk_redirect(request: pytest.FixtureRequest) -> None:
    """Points other Kubernetes clients at this test's control plane, which the user may provide."""
    if "control_plane" in request.fixturenames:
        running = request.getfixturevalue("control_plane")
        if isinstance(running, ControlPlane):
            _session(request.config).redirect.lead_to(running)


@_async_fixture
async def kube(control_plane: ControlPlane, pytestconfig: pytest.Config) -> AsyncIterator[Client]:
    """An admin's `caulk.Client`, whose default namespace is a fresh one for this test.

    It stays until the control plane ends, since deleting one costs more than most tests.
    """
    name = f"test-{secrets.token_hex(4)}"
    async with Client(control_plane.kubeconfig, namespace=name, field_manager="test") as client:
        await client.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
        redirect = _session(pytestconfig).redirect
        # This covers a test that asks for the fixture through `getfixturevalue`.
        with redirect.applied(start_on_use=False):
            redirect.lead_to(control_plane, name)
            async with running_workloads(client) if nodes_of(control_plane) else nullcontext():
                yield client
            redirect.lead_to(control_plane)


@pytest.fixture
def namespace(kube: Client) -> str:
    """The name of this test's fresh namespace."""
    return kube.namespace


@_async_fixture
async def proxy(control_plane: ControlPlane) -> AsyncIterator[Proxy]:
    """Stands between the operator and the API server, recording requests and injecting faults."""
    async with Proxy(control_plane) as running:
        yield running


@_async_fixture
async def operate(
    control_plane: ControlPlane, proxy: Proxy, kube: Client
) -> AsyncIterator[Operate]:
    """``await operate(app)`` runs an operator until the test ends. A leak fails the test."""
    operate = Operate(control_plane, proxy, kube)
    yield operate
    await unwrap(operate).finish()


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, object, object]:
    with _session(early_config).importing():
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_collection(session: pytest.Session) -> Generator[None, object, object]:
    with _session(session.config).importing():
        return (yield)


def pytest_collection_finish(session: pytest.Session) -> None:
    _session(session.config).check_imports(session.items)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    """Redirects clients during a test and all its fixtures, if the test has a control plane."""
    if "control_plane" not in getattr(item, "fixturenames", ()):
        return (yield)
    with _session(item.config).redirect.applied(start_on_use=False):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Looks for leaks as part of the test, so that one is a failure and not a teardown error."""
    operate = getattr(item, "funcargs", {}).get("operate")
    if not (isinstance(item, pytest.Function) and isinstance(operate, Operate)):
        return (yield)
    test = item.obj
    if not inspect.iscoroutinefunction(test):
        return (yield)

    @functools.wraps(test)
    async def checked(*args: object, **fixtures: object) -> None:
        __tracebackhide__ = True
        await test(*args, **fixtures)
        if leaks := await unwrap(operate).finish():
            pytest.fail(
                "the operator leaked:\n" + "\n".join(f"- {x}" for x in leaks), pytrace=False
            )

    item.obj = checked
    try:
        return (yield)
    finally:
        item.obj = test
        for unseen in unwrap(operate).unseen:
            _warn_of(unseen, item)


def _warn_of(unseen: Unseen, item: pytest.Function) -> None:
    """Warns without ever failing the test, even where pytest turns warnings into errors."""
    messages = list(unseen.warnings)
    if unseen.errors and "caplog" not in item.fixturenames:
        messages.append(
            "an unexpected exception that the test never looked at; if it is meant, assert on "
            "running.errors():" + "".join(f"\n- {each}" for each in unseen.errors)
        )
    file, line = str(item.path), (item.location[1] or 0) + 1
    for message in messages:
        try:
            warnings.warn_explicit(f"caulk: {message}", pytest.PytestWarning, file, line)
        except pytest.PytestWarning as warning:
            recorded = warnings.WarningMessage(warning, pytest.PytestWarning, file, line)
            details = {"when": "runtest", "nodeid": item.nodeid, "location": None}
            item.ihook.pytest_warning_recorded.call_historic(
                kwargs={"warning_message": recorded, **details}
            )
