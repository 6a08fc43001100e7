"""A thread belongs to the pass that started it."""

import asyncio
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from caulk.runtime.engine import passes
from caulk.runtime.process.leadership import LEASE
from caulk.runtime.state import thread_pool
from caulk.runtime.state.thread_pool import ThreadPool
from caulk.testing import eventually
from tests.cli.commands import started, write
from tests.support import ConfigMap, Widget, events, gone, widget


@pytest.fixture
def release(monkeypatch):
    monkeypatch.setattr(passes, "OVERSTAY", 0.05)
    yield (event := threading.Event())
    event.set()


@pytest.mark.both_loops
@pytest.mark.parametrize("executor", ["default", "the user's"])
async def test_the_object_and_its_connection_are_held_until_the_thread_ends(
    rig, kube, release, executor
):
    story = []

    @rig.app.pool(idle=0)
    async def database():
        yield "connection"
        story.append("closed")

    def migrate():
        story.append("began")
        release.wait()
        story.append("ended")

    async def reconcile(w, ctx):
        await ctx.use(database)
        if executor == "default":
            await asyncio.to_thread(migrate)
        else:
            await asyncio.get_running_loop().run_in_executor(own, migrate)

    async def finalize(w, ctx):
        story.append("finalized")

    with ThreadPoolExecutor() as own:
        try:
            await rig.start(reconcile, finalize=finalize, timeout=1, backoff=(0, 0))
            w = await kube.create(widget())
            [message] = await eventually(lambda: events(kube, "ThreadOverstayed"))
            assert "migrate" in message
            assert (await rig.ready()).reason == "TimedOut"
            await kube.delete(w)
            cache = rig.app._running.run.cache
            await eventually(lambda: next(iter(cache)).caught_up(kube._api))
            assert (story, rig.app.statistics().threads) == (["began"], 1)
        finally:
            release.set()
    await eventually(gone(kube, Widget, "w"))
    await eventually(lambda: "closed" in story)
    assert (story[:2], sorted(story[2:])) == (["began", "ended"], ["closed", "finalized"])
    assert rig.app.statistics().threads == 0


async def test_the_finalizer_stays_while_a_thread_of_finalize_runs(rig, kube, release):
    async def reconcile(w, ctx):
        pass

    async def finalize(w, ctx):
        asyncio.get_running_loop().run_in_executor(None, release.wait)

    await rig.start(reconcile, finalize=finalize)
    await kube.delete(await rig.create(widget()))
    await eventually(lambda: events(kube, "ThreadOverstayed"))
    assert await rig.get()
    release.set()
    await eventually(gone(kube, Widget, "w"))


async def test_every_worker_gets_a_thread(rig, kube):
    workers = 40  # more than Python's default executor has on any machine
    together = threading.Barrier(workers, timeout=30)

    async def reconcile(w, ctx):
        await asyncio.to_thread(together.wait)

    await rig.start(reconcile, workers=workers)
    await asyncio.gather(*(kube.create(widget(f"w{n}")) for n in range(workers)))
    await rig.running.quiet()
    assert not together.broken


async def test_an_overstaying_thread_does_not_keep_the_only_worker(rig, kube, release):
    async def reconcile(w, ctx):
        if w.metadata.name == "slow":
            await asyncio.to_thread(release.wait)

    await rig.start(reconcile, workers=1, timeout=0.2)
    await kube.create(widget("slow"))
    await kube.create(widget())
    assert (await eventually(rig.ready)).status == "True"
    release.set()


async def test_a_default_executor_that_the_user_sets_is_used(rig):
    async def reconcile(w, ctx):
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1, "mine"))
        w.status.seen = (await asyncio.to_thread(threading.current_thread)).name

    await rig.start(reconcile)
    assert (await rig.create(widget())).status.seen == "mine_0"


async def holder(kube):
    lease = await kube.get(LEASE, "lock")
    return lease and lease["spec"].get("holderIdentity")


async def test_the_lease_is_renewed_until_the_thread_ends(rig, kube, release, caplog):
    async def reconcile(w, ctx):
        await asyncio.to_thread(release.wait)

    elected = {"leader_elect": True, "leader_election_id": "lock", "retry_period": 0.1}
    running = await rig.start(reconcile, settings=elected | {"shutdown_grace": 0})
    await kube.create(widget())
    await eventually(lambda: rig.app.statistics().threads)
    stopping = asyncio.create_task(running.stop())
    await eventually(lambda: "Waiting for Event.wait" in caplog.text)
    lease = await kube.get(LEASE, "lock")

    async def renewed():
        return await kube.get(LEASE, "lock") != lease

    await eventually(renewed)
    assert await holder(kube)
    release.set()
    await stopping
    assert not await holder(kube)


ENDLESS = """
import asyncio, threading
import caulk

app = caulk.Operator("endless")

def work():
    print("working", flush=True)
    threading.Event().wait()

@app.controller(caulk.Kind("v1", "ConfigMap")).reconcile
async def reconcile(page, ctx):
    await asyncio.to_thread(work)
"""


async def test_a_second_sigterm_ends_the_process_and_leaves_the_lease(
    kube, control_plane, tmp_path
):
    await kube.create(ConfigMap("a"))
    arguments = (
        *("run", write(tmp_path / "endless.py", ENDLESS), "--kubeconfig", control_plane.kubeconfig),
        *("--namespace", kube.namespace, "--leader-election-namespace", kube.namespace),
        *("--leader-elect", "--leader-election-id", "lock", "--shutdown-grace", "0s"),
        *("--health-probe-bind-address", "0", "--metrics-bind-address", "0"),
    )
    async with asyncio.timeout(60), started(*arguments) as process:
        assert await process.stdout.readline() == b"working\n"
        process.send_signal(signal.SIGTERM)
        await process.stderr.readuntil(b"Waiting for work")
        process.send_signal(signal.SIGTERM)
        _, log = await process.communicate()
    assert b"Not releasing the Lease" in log
    assert await holder(kube)


async def test_the_pool_queues_past_its_limit_and_shrinks_when_idle(monkeypatch, release):
    monkeypatch.setattr(thread_pool, "IDLE_LIMIT", 0.01)

    def work():
        release.wait()
        return threading.current_thread()

    pool = ThreadPool(2)
    calls = [asyncio.wrap_future(pool.submit(work)) for _ in range(5)]
    release.set()
    used = set(await asyncio.gather(*calls))
    assert len(used) <= 2
    await eventually(lambda: not any(thread.is_alive() for thread in used))
    with pytest.raises(ZeroDivisionError):
        await asyncio.wrap_future(pool.submit(divmod, 1, 0))
