import copy
import time

import aiohttp
import pytest

from caulk.sandbox.proxy import Proxy
from tests.sandbox.proxy.caller import Caller


async def test_events_pass_at_once_however_long(proxy, client, direct):
    watch = await client.watch()
    await direct.create("small")
    assert await watch.name() == "small"
    await direct.create("large", data={"a": "<" * 1_000_000})
    assert len((await watch.next())["object"]["data"]["a"]) == 1_000_000
    assert watch.received > 6_000_000


async def test_a_watch_is_listed_until_either_side_ends_it(proxy, client):
    endless = await client.watch()
    brief = await client.watch("secrets", "&timeoutSeconds=1")
    assert await brief.next() is None
    assert [request.resource for request in proxy.watches] == ["configmaps"]
    endless.reply.close()
    await proxy.until(lambda: not proxy.watches)


async def test_disconnects_pass_through_in_both_directions(proxy, direct):
    # The first proxy plays the server, which lets us break and count its connections.
    server = copy.copy(proxy.control_plane)
    server.url = proxy.url
    async with Proxy(server) as outer, Caller(outer.kubeconfig, direct.namespace) as client:
        watch = await client.watch()
        proxy.cut_watches()
        with pytest.raises(aiohttp.ClientError):
            await watch.next()

        watch = await client.watch()
        watch.reply.close()
        await proxy.until(lambda: proxy.connections == 0)


async def test_protobuf_watches_get_json(client):
    accept = {"Accept": "application/vnd.kubernetes.protobuf, */*"}
    watch = await client.watch(headers=accept)
    assert watch.reply.content_type == "application/json"


async def test_cutting_breaks_only_matching_watches(proxy, client, direct):
    cut, spared = await client.watch(), await client.watch("secrets")
    assert proxy.cut_watches(resource="configmaps") == 1
    assert [request.resource for request in proxy.watches] == ["secrets"]
    with pytest.raises(aiohttp.ClientError):
        await cut.next()
    await direct.create("a", "secrets")
    assert await spared.name() == "a"


async def test_cutting_cleanly_looks_like_a_timeout(proxy, client):
    watch = await client.watch()
    proxy.cut_watches(cleanly=True)
    assert await watch.next() is None
    assert await client.names() == []
    assert proxy.connections == 1


async def test_expiring_sends_410_in_place_of_held_events(proxy, client, direct):
    watch = await client.watch()
    with proxy.delay_watches() as delay:
        await direct.create("missed")
        await delay.hit()
        proxy.expire_watches()
    event = await watch.next()
    assert (event["type"], event["object"]["code"]) == ("ERROR", 410)
    assert await watch.next() is None


async def test_delayed_events_arrive_in_order_on_open_and_new_watches(proxy, client, direct):
    old = await client.watch()
    with proxy.delay_watches(resource="configmaps") as delay:
        new = await client.watch()
        await direct.create("a")
        await direct.create("b")
        await delay.hit(4)
        assert await client.names() == ["a", "b"]
        assert old.received == new.received == 0
    await direct.create("c")
    for watch in (old, new):
        assert [await watch.name() for _ in range(3)] == ["a", "b", "c"]


async def test_events_can_be_delayed_by_a_time(proxy, client, direct):
    watch = await client.watch()
    proxy.delay_watches(seconds=0.3)
    start = time.monotonic()
    await direct.create("a")
    assert await watch.name() == "a"
    assert time.monotonic() - start >= 0.29


async def test_a_silenced_watch_never_speaks_or_ends(proxy, client, direct):
    silenced = await client.watch(query="&timeoutSeconds=1")
    assert proxy.silence_watches() == 1
    assert proxy.cut_watches() == 0
    later = await client.watch(query="&timeoutSeconds=1")
    await direct.create("a")
    while await later.next():
        pass

    assert later.received > 0
    assert silenced.received == 0
    assert not silenced.reply.content.at_eof()
    assert [request.fault for request in proxy.watches] == ["silence_watches"]
    silenced.reply.close()
    await proxy.until(lambda: not proxy.watches)
