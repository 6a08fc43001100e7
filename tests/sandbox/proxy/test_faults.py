import asyncio

import aiohttp
import pytest

from caulk.kube.errors import Throttled, UsageError, api_error


async def test_a_rejected_write_never_lands(proxy, client, direct):
    fault = proxy.reject(429, retry_after=3, verb="write")
    await client.names()
    async with client.http.post(f"{client.core}/configmaps", json={}) as reply:
        error = api_error(reply.status, await reply.read())
    assert isinstance(error, Throttled)
    assert (error.reason, reply.headers["Retry-After"]) == ("TooManyRequests", "3")

    proxy.reject(name="a")
    with pytest.raises(aiohttp.ClientResponseError, match="500"):
        await client.create("a")
    await client.create("b")
    assert await direct.names() == ["b"]
    assert fault.hits == 1
    assert [(r.status, r.fault) for r in proxy.writes] == [
        (429, "reject"),
        (500, "reject"),
        (201, None),
    ]


async def test_faults_take_turns_and_end_with_their_block(proxy, client):
    proxy.reject(503, times=2)
    with proxy.reject(500, times=None):
        for _ in range(4):
            with pytest.raises(aiohttp.ClientResponseError):
                await client.names()
    await client.names()
    assert [r.status for r in proxy.requests] == [503, 503, 500, 500, 200]


async def test_a_lost_reply_hides_a_write_that_landed(proxy, client, direct):
    proxy.lose_reply(verb="create")
    with pytest.raises(aiohttp.ClientOSError, match="reset"):
        await client.create("a")
    assert await direct.names() == ["a"]
    assert [(r.status, r.fault) for r in proxy.writes] == [(201, "lose_reply")]


async def test_a_reset_write_never_lands(proxy, client, direct):
    proxy.reset(verb="create")
    with pytest.raises(aiohttp.ClientOSError, match="reset"):
        await client.create("a")
    assert await direct.names() == []
    assert [(r.status, r.fault) for r in proxy.writes] == [(None, "reset")]


async def test_a_held_request_loses_a_race(proxy, client, direct):
    with proxy.hold(verb="create") as hold:
        slow = asyncio.create_task(client.create("a"))
        await hold.hit()
        await client.create("b")
        await direct.create("a")
    with pytest.raises(aiohttp.ClientResponseError, match="409"):
        await slow


async def test_a_held_reply_is_stale_when_it_comes(proxy, client, direct):
    with proxy.hold(reply=True, verb="list") as hold:
        slow = asyncio.create_task(client.names())
        await hold.hit()
        await direct.create("a")
        assert not slow.done()
    assert await slow == []


async def test_a_held_request_goes_with_its_client(proxy, client, direct):
    with proxy.hold() as hold:
        abandoned = asyncio.create_task(client.create("a"))
        await hold.hit()
        abandoned.cancel()
        await proxy.until(lambda: proxy.connections == 0)
    assert await direct.names() == []


async def test_a_fault_that_never_strikes_says_so(proxy):
    with pytest.raises(TimeoutError, match=r"reset\(resource='pods'\) has 0 of 2 hits"):
        await proxy.reset(resource="pods").hit(2, timeout=0)


async def test_an_error_in_where_reaches_the_test(proxy, client):
    fault = proxy.reject(where=lambda request: request.query["absent"])
    with pytest.raises(aiohttp.ClientError):
        await client.create("a")
    with pytest.raises(KeyError, match="absent"):
        await fault.hit()


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        ({"verb": "POST"}, "unknown verb 'POST'"),
        ({"kind": "pods"}, "unknown criterion 'kind'"),
        ({"resource": "Pod"}, "bare plural"),
        ({"resource": "pods/status"}, "bare plural"),
        ({"times": 0}, "1 or more"),
        ({"status": 200}, "400 to 599"),
    ],
)
async def test_a_fault_that_could_never_strike_is_refused(proxy, mistake, complaint):
    with pytest.raises(UsageError, match=complaint):
        proxy.reject(**mistake)
