"""The fixtures, as a user's own pytest run meets them."""

import os

HOME = os.environ.get("HOME", "")

USERS_TESTS = """
import asyncio
import pytest
import caulk

ConfigMap = caulk.Kind("v1", "ConfigMap")
kept = []

async def run(operate, kube, reconcile):
    app = caulk.Operator("maps")
    app.controller(ConfigMap).reconcile(reconcile)
    running = await operate(app)
    await kube.create(ConfigMap("a"))
    await running.quiet()

@pytest.mark.asyncio
async def test_clean(operate, kube, namespace):
    async def reconcile(page, ctx):
        kept.append(page["metadata"]["namespace"])
    await run(operate, kube, reconcile)
    assert kept == [namespace]

@pytest.mark.asyncio
async def test_leaky(operate, kube):
    async def reconcile(page, ctx):
        kept.append(asyncio.create_task(asyncio.Event().wait()))
    await run(operate, kube, reconcile)
"""


def test_a_leak_fails_the_test_that_made_it_and_names_the_line(pytester, monkeypatch):
    monkeypatch.setenv("HOME", HOME)  # where the sandbox's programs are
    pytester.makepyfile(test_users=USERS_TESTS)
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(
        ["*test_leaky*", "*left behind a task made at */test_users.py:25: *"]
    )


UNSEEN = """
import pytest
import caulk

ConfigMap = caulk.Kind("v1", "ConfigMap")
pytestmark = pytest.mark.asyncio

async def run(operate, kube, error):
    app = caulk.Operator("maps")
    @app.controller(ConfigMap, backoff=(99, 99), labels={"a": "b"}).reconcile
    async def reconcile(page, ctx):
        raise error()
    running = await operate(app)
    await kube.create(ConfigMap("a", labels={"a": "b"}))
    await running.quiet()
    return running

async def test_unseen(operate, kube):
    await run(operate, kube, ZeroDivisionError)

async def test_seen(operate, kube):
    [error] = (await run(operate, kube, KeyError)).errors()
    assert error.endswith("/a: KeyError")

async def test_meant(operate, kube):
    await run(operate, kube, lambda: caulk.Fail("on purpose"))
"""


def test_an_exception_that_no_test_looked_at_warns_and_never_fails(pytester, monkeypatch):
    monkeypatch.setenv("HOME", HOME)
    pytester.makepyfile(UNSEEN)
    scope = "asyncio_default_fixture_loop_scope=function"
    result = pytester.runpytest_subprocess("-W", "error", "-o", scope)
    result.assert_outcomes(passed=3, warnings=1)
    result.stdout.fnmatch_lines(["*::test_unseen", "*never looked at*", "*/a: ZeroDivisionError"])
