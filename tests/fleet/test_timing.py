"""Jitter and deadlines."""

import asyncio
import dataclasses
import random

import caulk
from caulk.cache import source
from caulk.fleet import Fleet, Probes
from caulk.runtime.state import remote as remotes
from caulk.testing import eventually
from tests.fleet.support import Node
from tests.support import widget


async def test_each_probe_and_each_retry_waits_for_a_share_drawn_at_random(rig, fake, monkeypatch):
    """The pauses are an hour or so, and only the share that is drawn makes them short."""
    drawn = []

    def next_to_nothing(*bounds):
        if "caulk: cluster" in (name := asyncio.current_task().get_name()) or "probe" in name:
            drawn.append(bounds)
            return 1e-5
        return bounds[1]

    monkeypatch.setattr(random, "uniform", next_to_nothing)
    await rig.enrol("a", fake.kubeconfig())
    await rig.start(fleet={"probes": Probes(interval=3600, retry=30 * 3600, failures=1)})
    await eventually(lambda: fake.counts["probes"] > 3)
    assert {*drawn} == {(0.8, 1)}
    fake.root_status = 500
    await eventually(lambda: rig.health("a").failures > 3)
    assert {*drawn} == {(0.8, 1), (0.5, 1)}


async def test_a_read_of_a_kind_that_is_never_listed_ends_at_the_deadline(rig, fake, monkeypatch):
    async def read(obj, ctx):
        await (await rig.remote(ctx, "a")).list(Node)

    monkeypatch.setattr(remotes, "CALL_LIMIT", 0.3)
    fake.mood = "never lists"
    await rig.enrol("a", fake.kubeconfig())
    await rig.start(read, watches=[caulk.Kind("v1", "*")])
    await rig.create(widget())
    assert "took over 0.3 s" in (await rig.until_ready("ClusterUnreachable")).message
    assert rig.health("a").connected


async def test_a_first_list_that_never_ends_fails_the_attempt_to_connect(rig, fake, monkeypatch):
    await rig.start()
    monkeypatch.setattr(source, "SYNC_LIMIT", 0.3)
    fake.mood = "never lists"
    await rig.enrol("a", fake.kubeconfig())
    assert "could not list" in (await rig.until_reason("a", "Unreachable")).message
    await eventually(lambda: not fake.open)


async def test_a_watch_outlives_the_time_out_of_requests_and_is_replaced_at_its_own(rig, fake):
    limits = dataclasses.replace(
        Fleet.LIMITS, request_timeout=0.5, watch_timeout=0.1, watch_grace=1
    )
    await rig.enrol("a", fake.kubeconfig())
    await rig.start(fleet={"limits": limits})
    await rig.create(widget(text="a"))
    # The server is asked to end it after a second, and never does.
    assert (await eventually(lambda: fake.watch_seconds))[0] > 2 * limits.request_timeout
    await eventually(lambda: fake.counts["watches"] > 1 and fake.watching)
    fake.add_node("new")
    await rig.until_count(4)
