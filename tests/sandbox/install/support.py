"""Runs tests' bodies in one confined process, which keeps one control plane for all of them."""

import asyncio
import functools
import importlib
import inspect
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp

from caulk import Client
from caulk.kube import loop
from caulk.sandbox import install
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.proxy import Proxy

SPECIMENS = Path(__file__).with_name("specimens")


@functools.cache
def plane():
    """It ends with the confined process."""
    return ControlPlane(nodes=1).__enter__()


def inside(test):
    """Makes a test of a coroutine that is to run in the `worker`. Its fixtures must pickle."""

    @functools.wraps(test)
    def outside(worker, **fixtures):
        worker.submit(_run, test.__module__, test.__name__, fixtures).result()

    worker = inspect.Parameter("worker", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    outside.__signature__ = inspect.Signature(
        [worker, *inspect.signature(test).parameters.values()]
    )
    outside.body = vars(outside).pop("__wrapped__")
    return outside


def _run(module, name, fixtures):
    folder, variables = Path.cwd(), dict(os.environ)
    plane()
    try:
        loop.run(getattr(importlib.import_module(module), name).body(**fixtures))
    finally:
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(variables)


def same(found, expected):
    """pytest does not rewrite assertions in the worker, so this one shows its values."""
    assert found == expected, f"{found!r} is not {expected!r}"


def inspector(port=8081, /, **more):
    return install.Program([sys.executable, str(SPECIMENS / "inspector.py"), str(port)], **more)


@asynccontextmanager
async def running(manifests, operator, **more):
    """The started installation. It also has `notes`, the `proxy` and an admin's `client`."""
    notes = []
    async with (
        Client(plane().kubeconfig) as client,
        Proxy(plane()) as proxy,
        install.Installation(proxy, manifests, operator, note=notes.append, **more) as installation,
    ):
        installation.notes, installation.proxy, installation.client = notes, proxy, client
        try:
            await installation.start()
            yield installation
            installation.check()
        except Exception as error:
            error.add_note(installation.operator.process.output)
            raise


async def ask(expression, port=8081):
    """What the expression gives inside the inspector's container, or its error's text."""
    async with (
        aiohttp.ClientSession() as session,
        session.post(f"http://127.0.0.1:{port}", data=expression) as reply,
    ):
        return await reply.json(content_type=None)


async def until(check):
    async with asyncio.timeout(120):
        while not (result := await check()):
            await asyncio.sleep(0.05)
    return result


async def answers(expression, expected):
    async def does():
        return await ask(expression) == expected

    await until(does)
