"""What stands behind ``reads=``, against the real server."""

import asyncio
import json
from contextlib import asynccontextmanager
from itertools import pairwise

import pytest

import caulk
from caulk.cache import source
from caulk.cache.cache import Cache
from caulk.kube.wire import Key
from caulk.testing import eventually
from tests.cache.simulation import Sleeper
from tests.kube.support import impatient, through  # noqa: F401
from tests.support import ConfigMap, Secret, Widget, widget

pytestmark = pytest.mark.usefixtures("impatient")


class Desk:
    """Reads ConfigMaps as a pass does."""

    def __init__(self, cache, reader, namespace):
        self.cache, self.reader, self.me = cache, reader, Sleeper()
        self._namespace = namespace

    def key(self, name):
        return Key(self._namespace, name)

    async def read(self, name):
        self.reader.subscribe(self.key(name), self.me)
        await self.reader.ready()
        found = await self.cache.read(self.reader, self.key(name))
        return found and json.loads(found.body).get("data", {})

    async def woken(self):
        await eventually(lambda: self.me.woken)
        names = [key.name for key in self.me.woken]
        self.me.woken.clear()
        return names


@asynccontextmanager
async def reading(client, *, kept=True):
    async with client, asyncio.TaskGroup() as tasks:
        cache = Cache(client._api, tasks, [client.namespace])
        try:
            reader = cache.reader(ConfigMap, await cache.api.endpoint(ConfigMap), kept=kept)
            yield Desk(cache, reader, client.namespace)
        finally:
            cache.close()


def requests(proxy, verb):
    return [request for request in proxy.requests if request.verb == verb]


async def test_one_watch_starts_from_a_list_of_one_and_keeps_only_what_is_read(proxy, kube):
    for name in "abc":
        await kube.create(ConfigMap(name, data={"k": name}))
    async with reading(through(proxy, kube)) as desk:
        assert await desk.read("b") == {"k": "b"}
        await kube.create(ConfigMap("d"))
        await kube.delete(ConfigMap("b"))
        assert await desk.woken() == ["b"]
        assert not desk.reader.known
    [listing], [watch] = requests(proxy, "list"), requests(proxy, "watch")
    assert listing.query == {"limit": "1"}
    assert watch.query["resourceVersion"] not in ("", "0")


async def test_the_watch_carries_no_data(proxy, kube):
    async with reading(through(proxy, kube, max_event=4096)) as desk:
        await desk.read("a")
        await kube.create(ConfigMap("a", data={"k": "x" * 100_000}))
        assert await desk.woken() == ["a"]
    assert len(requests(proxy, "watch")) == 1


async def test_an_object_or_its_absence_is_fetched_once_until_it_changes(proxy, kube):
    async with reading(through(proxy, kube)) as desk:
        assert await asyncio.gather(*(desk.read("a") for _ in range(5))) == [None] * 5
        assert len(requests(proxy, "get")) == 1
        await kube.create(ConfigMap("a", data={"k": "1"}))
        assert await desk.woken() == ["a"]
        assert [await desk.read("a") for _ in range(5)] == [{"k": "1"}] * 5
        assert len(requests(proxy, "get")) == 2


async def test_a_reply_that_an_event_overtook_is_not_kept(proxy, kube):
    made = await kube.create(ConfigMap("a", data={"k": "old"}))
    async with reading(through(proxy, kube)) as desk:
        await desk.read("later")
        with proxy.hold(reply=True, verb="get") as held:
            slow = asyncio.create_task(desk.read("a"))
            await held.hit()
            await kube.patch(made, {"data": {"k": "new"}})
            await kube.create(ConfigMap("later"))
            assert await desk.woken() == ["later"]
        assert await slow == {"k": "old"}
        assert await desk.woken() == ["a"]
        assert await desk.read("a") == {"k": "new"}


async def test_after_a_410_only_the_readers_of_what_changed_are_woken(proxy, kube):
    for name in ("same", "changed", "deleted"):
        await kube.create(ConfigMap(name))
    async with reading(through(proxy, kube)) as desk:
        for name in ("same", "changed", "deleted", "made", "absent"):
            await desk.read(name)
        await proxy.until(lambda: proxy.watches)
        with proxy.delay_watches():
            await kube.patch(ConfigMap("changed"), {"data": {"k": "new"}})
            await kube.delete(ConfigMap("deleted"))
            await kube.create(ConfigMap("made"))
            proxy.clear()
            proxy.expire_watches()
        proxy.reject(500, verb="get")  # which must not leave that one unchecked
        await proxy.until(lambda: len(requests(proxy, "get")) == 6 and not desk.reader._unverified)
        assert sorted(await desk.woken()) == ["changed", "deleted", "made"]
        assert await desk.read("changed") == {"k": "new"}
        assert len(requests(proxy, "get")) == 6


async def test_a_refresh_that_fails_backs_off_is_logged_once_and_recovers(
    proxy, kube, caplog, monkeypatch
):
    monkeypatch.setattr(source, "REFETCH_AFTER", 0.02)
    caplog.set_level("INFO", "caulk.kube")
    async with reading(through(proxy, kube)) as desk:
        await desk.read("a"), await desk.read("b")
        await proxy.until(lambda: proxy.watches)
        with proxy.reject(500, verb="get", name="a", times=None) as fault:
            with proxy.delay_watches():
                for name in "ab":
                    await kube.create(ConfigMap(name))
                proxy.expire_watches()
            assert await desk.woken() == ["b"]
            await fault.hit(5)
        assert await desk.woken() == ["a"]
        await eventually(lambda: "is current again" in caplog.text)
    attempts = [each.time for each in requests(proxy, "get") if each.status == 500]
    for count, (earlier, later) in enumerate(pairwise(attempts)):
        assert later - earlier >= 0.02 * 2**count
    [failure] = [each for each in caplog.messages if "Cannot refresh" in each]
    assert f"ConfigMap {kube.namespace}/a" in failure and "(500" in failure


async def test_the_last_reader_to_leave_ends_a_watch_that_is_not_kept(proxy, kube):
    await kube.create(ConfigMap("a"))
    async with reading(through(proxy, kube), kept=False) as desk:
        await desk.read("a")
        await proxy.until(lambda: proxy.watches)
        desk.reader.unsubscribe(desk.key("a"), desk.me)
        await proxy.until(lambda: not proxy.watches)
        assert not desk.reader.known and desk.cache.statistics() == {}


async def test_missing_permission_is_raised_at_once(proxy, kube):
    kubeconfig = await asyncio.to_thread(proxy.kubeconfig_for, "nobody", kube.namespace)
    async with reading(caulk.Client(kubeconfig)) as desk:
        with pytest.raises(caulk.Forbidden, match=r"verbs: \[list\]"):
            await desk.read("a")


async def test_subscriptions_are_replaced_merged_on_failure_and_dropped_whatever_the_shard(
    operate, kube
):
    app = caulk.Operator("readers")

    @app.controller(Widget, reads=[Secret], backoff=(1000, 1000)).reconcile
    async def reconcile(obj, ctx):
        assert await ctx.get(Secret, obj.spec.text)
        if obj.spec.size == 0:
            raise caulk.Fail("as asked")

    async def kept_after(write):
        await write
        await running.quiet()
        return app.statistics().cached["v1/Secret"].objects

    for name in "abc":
        await kube.create(Secret(name))
    running = await operate(app, selector="shard=1")
    obj = widget(labels={"shard": "1"}, text="a")
    assert await kept_after(kube.create(obj)) == 1
    assert await kept_after(kube.patch(obj, {"spec": {"text": "b", "size": 0}})) == 2
    assert await kept_after(kube.patch(obj, {"spec": {"text": "c", "size": 1}})) == 1
    assert await kept_after(kube.delete(obj)) == 0
