import asyncio

import pytest

from caulk.kube.deadlines import Deadlines
from caulk.testing import eventually

pytestmark = pytest.mark.both_loops


async def test_they_expire_in_order_and_never_early():
    loop, began, expired = asyncio.get_running_loop(), {}, []
    deadlines = Deadlines(0.02, lambda item: expired.append((item, loop.time() - began[item])))
    for item in range(20):
        began[item] = loop.time()
        deadlines.set(item)
        if item % 2:
            deadlines.withdraw(item)
        await asyncio.sleep(0.002)  # to spread them over several rings
    await eventually(lambda: not deadlines)
    assert [item for item, _ in expired] == list(range(0, 20, 2))
    assert min(after for _, after in expired) > 0.0199


async def test_one_that_is_set_as_another_expires_is_kept():
    expired = []

    def expire(item):
        expired.append(item)
        if item < 2:
            deadlines.set(item + 1)

    deadlines = Deadlines(0.001, expire)
    deadlines.set(0)
    await eventually(lambda: expired == [0, 1, 2])


async def test_none_expires_after_closing():
    expired = []
    closed, witness = Deadlines(0.001, expired.append), Deadlines(0.005, expired.append)
    closed.set("closed")
    witness.set("witness")
    closed.close()
    await eventually(lambda: expired)
    assert expired == ["witness"]
