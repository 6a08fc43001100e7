"""Pools with reset= and check=, and pools of blocking clients."""

import asyncio
import itertools
import sqlite3
import threading
from contextlib import closing

import pytest

import caulk
from caulk.runtime.state import pools
from caulk.testing import eventually
from tests.runtime.support import NO_RETRY
from tests.support import widget


def ledger(app, file, **options):
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("create table ledger (name)")

    @app.pool(**options)
    def database():
        # The inner block commits as it ends, as many drivers' do.
        with closing(sqlite3.connect(file, check_same_thread=False)) as connection, connection:
            yield connection

    async def reconcile(w, ctx):
        connection = await ctx.use(database)
        connection.execute("insert into ledger values (?)", [w.metadata.name])
        if w.spec.text:
            raise {"wait": caulk.Wait("", after=999), "error": caulk.Error("lost")}[w.spec.text]
        connection.commit()

    return reconcile


@pytest.mark.parametrize("ending", ["wait", "error"])
async def test_an_open_transaction_is_never_committed_for_another_object(rig, tmp_path, ending):
    file = tmp_path / "db"
    await rig.start(ledger(rig.app, file, reset=sqlite3.Connection.rollback), backoff=NO_RETRY)
    await rig.create(widget("abandoned", text=ending))
    await rig.create(widget("finished"))
    await rig.running.stop()
    with closing(sqlite3.connect(file)) as connection:
        assert connection.execute("select * from ledger").fetchall() == [("finished",)]


@pytest.mark.filterwarnings("ignore:caulk. <pool database> has no reset")
async def test_a_pool_of_transactions_without_reset_is_warned_of(rig, tmp_path, caplog):
    await rig.start(ledger(rig.app, tmp_path / "db"))
    await rig.create(widget())
    assert caplog.text.count("<pool database> has no reset=") == 1


@pytest.mark.parametrize("blocking", [False, True])
@pytest.mark.parametrize(
    ("step", "fault"),
    [
        ("check", "false"),
        ("check", "raises"),
        ("reset", "raises"),
        ("check", "hangs"),
        ("reset", "hangs"),
    ],
)
async def test_a_connection_that_fails_a_step_is_replaced(
    rig, monkeypatch, caplog, blocking, step, fault
):
    if fault == "hangs":
        monkeypatch.setattr(pools, "CLOSE_LIMIT", 0.2)
    numbers, opened, threads, release = itertools.count(), set(), set(), threading.Event()

    def connection():
        threads.add(threading.get_ident())
        opened.add(number := next(numbers))
        yield number
        threads.add(threading.get_ident())
        opened.remove(number)

    async def connection_async():
        for number in connection():
            yield number

    def function(number):
        threads.add(threading.get_ident())
        if number == 0 and fault == "raises":
            raise OSError("password=hunter2")
        if number == 0 and fault == "hangs":
            return release.wait(60) if blocking else asyncio.Event().wait()
        return number != 0

    pool = rig.app.pool(**{step: function})(connection if blocking else connection_async)

    async def reconcile(w, ctx):
        w.status.count = await ctx.use(pool)

    await rig.start(reconcile)
    assert [(await rig.create(widget(name))).status.count for name in "abc"] == [0, 1, 1]
    release.set()
    await eventually(lambda: opened == {1})
    await rig.running.stop()
    await eventually(lambda: not opened)
    assert (threading.get_ident() in threads) is not blocking
    assert f"whose {step} failed" in caplog.text and "hunter2" not in caplog.text


async def test_a_shared_connection_is_reset_only_when_nobody_has_it(rig, kube):
    steps, leave = [], asyncio.Event()

    @rig.app.pool(
        shared=True, reset=lambda _: steps.append("reset"), check=lambda _: steps.append("check")
    )
    async def session():
        yield

    async def reconcile(w, ctx):
        await ctx.use(session)
        steps.append("use")
        await leave.wait()

    await rig.start(reconcile)
    for name in "ab":
        await kube.create(widget(name))
    await eventually(lambda: len(steps) == 2)
    leave.set()
    await rig.running.quiet()
    await rig.create(widget("c"))
    assert steps == ["use", "use", "reset", "check", "use", "reset"]


@pytest.mark.parametrize("stopping", [False, True])
async def test_a_connection_that_opens_too_late_is_still_closed(rig, monkeypatch, stopping):
    monkeypatch.setattr(pools, "CLOSE_LIMIT", 0.05)
    history, release = [], threading.Event()

    @rig.app.pool
    def slow():
        release.wait(60)
        history.append("opened")
        yield
        history.append("closed")

    async def reconcile(w, ctx):
        await ctx.use(slow)

    await rig.start(reconcile, timeout=0.2, backoff=NO_RETRY)
    await rig.create(widget())
    assert "longer than its timeout" in rig.running.errors()[0]
    assert rig.app.statistics().pools == {"slow": 1}
    if stopping:
        await rig.running.stop()
    release.set()
    await eventually(lambda: history == ["opened", "closed"])
    await eventually(lambda: not any(rig.app.statistics().pools.values()))
    assert rig.app.statistics().threads == 0
