import asyncio

import pytest

from caulk.kube.http import batch as module
from caulk.kube.http.batch import Batch


def hand_over(batch, *, reply=True):
    waiter = asyncio.get_running_loop().create_future()
    batch.hand_over(waiter, reply=reply)
    return waiter


@pytest.mark.parametrize("reply", [True, False])
@pytest.mark.parametrize("under_way", range(module.FEW))
async def test_with_few_requests_nothing_waits(under_way, reply):
    batch = Batch()
    batch.under_way = under_way
    assert hand_over(batch, reply=reply).done()


async def test_replies_and_events_go_together_once_half_have_come():
    batch = Batch()
    batch.under_way = 10
    held = [hand_over(batch, reply=reply) for reply in [True] * 4 + [False] * 20]
    assert not any(waiter.done() for waiter in held)
    held.pop(0).cancel()
    held.append(hand_over(batch))
    assert all(waiter.done() for waiter in held)
    assert not (following := hand_over(batch)).done()
    batch.release()
    assert following.done()


async def test_requests_that_hang_do_not_keep_a_reply_for_ever():
    batch = Batch()
    batch.under_way = 10
    waiter = hand_over(batch)
    assert not waiter.done()
    await asyncio.wait_for(waiter, 30)
