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
