"""Passes that compute, and what else gets to run between them. Their time is simulated."""

import asyncio
import socket

import pytest

from caulk.runtime.engine import time_slices
from caulk.testing import eventually
from tests.runtime.serving.support import LOOPBACK
from tests.support import widget


@pytest.fixture
def compute(monkeypatch):
    """Calling it counts as 0.4 s of work."""
    now = [0.0]
    monkeypatch.setattr(time_slices, "perf_counter", lambda: now[0])

    def compute():
        now[0] += 0.4

    return compute


async def directly(work):
    work()


async def after_a_wait(work):
    await asyncio.sleep(0)
    work()


async def in_a_task(work):
    await asyncio.gather(directly(work))


@pytest.mark.both_loops
@pytest.mark.parametrize("guards", [True, False])
@pytest.mark.parametrize("how", [directly, after_a_wait, in_a_task])
async def test_a_probe_waits_behind_one_pass_however_many_are_ready(
    rig, kube, compute, how, guards
):
    """Each pass sends a probe as it computes, and sees whether the last one was answered."""
    probes, answered = [], []

    def work():
        if probes:
            with probes.pop() as probe:
                probe.setblocking(False)
                answered.append(_has_answer(probe))
        port = rig.app._running.run.addresses["health"].port
        probes.append(socket.create_connection(("127.0.0.1", port)))
        probes[0].sendall(b"GET /healthz HTTP/1.1\r\n\r\n")
        compute()

    async def reconcile(w, ctx):
        if armed:
            await how(work)

    armed = False
    settings = {"health_probe_address": LOOPBACK, "guards": guards}
    await rig.start(reconcile, tolerate=["socket"], settings=settings)
    for n in range(12):
        await kube.create(widget(f"w{n}"))
    await rig.running.quiet()
    await rig.running.stop()
    armed = True
    await rig.running.start()
    await eventually(lambda: len(answered) == 11)
    probes.pop().close()
    assert answered == [True] * 11


def _has_answer(probe):
    try:
        return probe.recv(100).startswith(b"HTTP/1.1 200")
    except BlockingIOError:
        return False


@pytest.mark.both_loops
async def test_passes_take_turns_in_order_and_one_that_waits_can_be_cancelled(compute):
    done = []

    async def work(name):
        try:
            for _ in range(2):
                compute()
                done.append(name)
                await asyncio.sleep(0)
        finally:
            done.append(name.upper())

    async with time_slices.enforced():
        tasks = [asyncio.create_task(time_slices.sliced(work(name))) for name in "abc"]
        while "b" not in done:
            await asyncio.sleep(0)
        await asyncio.sleep(0)
        tasks[1].cancel()
        await asyncio.wait(tasks)
    assert ("".join(done), tasks[1].cancelled()) == ("abBcacAC", True)


async def test_the_task_factory_is_given_back_whichever_operator_stops_last():
    loop = asyncio.get_running_loop()
    before, first, second = loop.get_task_factory(), time_slices.enforced(), time_slices.enforced()
    await first.__aenter__()
    await second.__aenter__()
    await first.__aexit__(None, None, None)
    assert loop.get_task_factory() is not before
    await second.__aexit__(None, None, None)
    assert loop.get_task_factory() is before
