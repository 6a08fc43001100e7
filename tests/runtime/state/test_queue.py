import asyncio
import random

import pytest

from caulk.runtime.state.queue import FAIR_SHARE, Queue


async def drain(queue):
    keys = []
    while len(queue):
        keys.append(key := await queue.take())
        queue.done(key)
    return keys


async def test_a_change_goes_before_the_first_list():
    queue = Queue()
    for key in range(100):
        queue.add(key, urgent=False)
    queue.add(50)
    assert (await drain(queue))[:2] == [50, 0]


async def test_routine_work_is_never_starved():
    queue = Queue()
    queue.add("routine", urgent=False)
    for key in range(100):
        queue.add(key)
    assert "routine" in (await drain(queue))[:FAIR_SHARE]


async def test_the_earliest_delay_wins():
    queue = Queue()
    for delay in (1000, 0.001, 2000):
        queue.add_after("a", delay)
    assert await asyncio.wait_for(queue.take(), 30) == "a"
    assert not queue.timers


async def test_closing_wakes_the_taker_and_leaves_no_timer():
    queue = Queue()
    queue.add_after("a", 1000)
    taker = asyncio.ensure_future(queue.take())
    await asyncio.sleep(0)
    queue.close()
    queue.add("b")
    assert (await taker, len(queue), queue.timers) == (None, 0, {})


@pytest.mark.parametrize("seed", range(20))
async def test_no_wake_is_lost_or_doubled_and_no_key_has_two_passes(seed):
    rng, queue = random.Random(seed), Queue()
    owed, active, timed = set(), set(), set()
    for _ in range(1000):
        key, step = (
            rng.randrange(6),
            rng.choice(["add", "add", "later", "take", "take", "done", "done", "forget"]),
        )
        if step == "add":
            queue.add(key, urgent=rng.random() < 0.5)
            owed.add(key)
        elif step == "later":
            queue.add_after(key, 1000)
            timed.add(key)
        elif step == "forget":
            queue.forget(key)
            owed.discard(key)
            timed.discard(key)
        elif step == "done" and key in active:
            queue.done(key)
            active.remove(key)
        elif step == "take" and owed - active:
            key = await queue.take()
            assert key in owed - active
            owed.remove(key)
            active.add(key)
        timed -= owed - active  # a pass that is due takes the timer's place
        assert (len(queue), set(queue.active), set(queue.timers)) == (
            len(owed - active),
            active,
            timed,
        )
    queue.close()
