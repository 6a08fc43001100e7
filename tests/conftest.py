"""caulk's own tests use the fixtures that it gives its users: see caulk.testing.plugin."""

import asyncio
import gc
import os
from contextlib import suppress

import pytest
import uvloop
from hypothesis import settings

pytest_plugins = ["pytester"]

# Many control planes share a few cores, and would spend them on collecting and on idle threads.
os.environ.setdefault("GOGC", "400")
os.environ.setdefault("GOMAXPROCS", "1")
# And on interrupting each other with every message. Processes that tests start inherit this.
with suppress(AttributeError, OSError):
    os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))

settings.register_profile("caulk", derandomize=True, deadline=None, database=None)
settings.load_profile("caulk")


@pytest.fixture(autouse=True)
def _no_cluster_of_the_users(monkeypatch):
    """A test that forgets to name its kubeconfig must find none."""
    monkeypatch.setenv("KUBECONFIG", "/nonexistent/kubeconfig")
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST", raising=False)


def pytest_collection_modifyitems(items):
    """Idle workers steal from the end. Each that took a cluster's test would need a control plane
    with Cluster API's CRDs, the dearest to start."""
    items.sort(key=lambda item: not item.nodeid.startswith("tests/clusters/"))


def pytest_collection_finish():
    """Each look for leaks collects garbage, which need not go through every test's module again."""
    gc.collect()
    gc.freeze()


@pytest.hookimpl(optionalhook=True)  # the lowest pytest-asyncio that users may have lacks it
def pytest_asyncio_loop_factories(config, item):
    """The loop that operators run on, unless a test is marked for asyncio's too."""
    if item.get_closest_marker("both_loops"):
        return {"uvloop": uvloop.new_event_loop, "asyncio": asyncio.new_event_loop}
    return {"uvloop": uvloop.new_event_loop}
