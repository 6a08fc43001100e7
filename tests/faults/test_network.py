"""Faults between the operator and a healthy server."""

import itertools
import random

import pytest

import caulk


async def test_half_open_watches_are_given_up_and_nothing_is_missed(town, operate, proxy):
    await town.start(operate, limits=caulk.Limits(watch_timeout=1, watch_grace=0.5))
    await town.begin()
    await town.watched(proxy)
    assert proxy.silence_watches()
    await town.change_everything()
    await town.comes_right()
    await town.ends_empty()


async def test_a_write_whose_connection_goes_silent_is_given_up(town, operate, proxy):
    await town.start(operate, limits=caulk.Limits(request_timeout=2))
    await town.begin()
    with proxy.hold(reply=True, verb="apply") as silent:
        await town.change_everything()
        await town.comes_right()
    assert silent.hits == 1
    await town.ends_empty()


@pytest.mark.parametrize("retry_after", [0, None])
async def test_a_storm_of_429s_is_waited_out(town, operate, proxy, retry_after):
    await town.start(operate)
    await town.begin()
    chance = random.Random(0)  # every fifth would always strike a pass of five requests
    storm = {"status": 429, "retry_after": retry_after, "times": None}
    with proxy.reject(**storm, where=lambda _: chance.random() < 0.2) as showers:
        with proxy.reject(**storm) as downpour:
            assert proxy.cut_watches()
            await town.change_everything()
            await downpour.hit(40)
        so_far = showers.hits
        await town.comes_right()
        assert showers.hits > so_far
    await town.ends_empty()


@pytest.mark.parametrize("retries", [10, 0], ids=["sent again", "failing its pass"])
async def test_each_write_of_a_shops_life_may_land_and_lose_its_reply(
    town, operate, proxy, retries
):
    await town.start(operate, limits=caulk.Limits(retries=retries))
    struck = set()
    for turn in itertools.count():
        writes = itertools.count()
        proxy.clear()
        with proxy.lose_reply(
            verb="write", where=lambda r, n=writes, t=turn: r.resource != "events" and next(n) == t
        ) as lost:
            for shelves in ("a", "b"):
                await town.stock("s", shelves)
                await town.comes_right()
            await town.ends_empty()
        if not lost.hits:
            break
        struck |= {(r.verb, r.name, r.subresource) for r in proxy.writes if r.fault}
    assert struck == {
        ("patch", "s", ""),
        ("patch", "s", "status"),
        *(("apply", f"s-{part}", "") for part in ("till", "sign", "a", "b")),
        *(("delete", f"s-{part}", "") for part in ("a", "sign")),
    }
