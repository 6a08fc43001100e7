"""List and watch, against real servers: one whose lists come in pages, and one that streams."""

import asyncio
import json
from contextlib import aclosing
from types import SimpleNamespace

import pytest

import caulk
from caulk.kube import streaming, watch
from caulk.kube.api import Selection
from caulk.kube.watch import EventType, Watcher
from caulk.kube.wire import Document
from caulk.testing import eventually
from tests.kube.support import (
    LIST_MODES,
    definition,
    impatient,  # noqa: F401
    install,
    installed,
    listening,
    listing_by,
    through,
    uninstall,
)
from tests.support import ConfigMap, Namespace, Secret, names

pytestmark = pytest.mark.usefixtures("impatient")


@pytest.fixture(scope="module", params=LIST_MODES)
def list_mode(request):
    return request.param


@pytest.fixture(scope="module")
def control_plane(control_plane, list_mode):
    with listing_by(list_mode, control_plane) as chosen:
        yield chosen


def only(mode):
    return pytest.mark.parametrize("list_mode", [mode], indirect=True)


def streamed_lists(proxy):
    return [request for request in proxy.requests if "sendInitialEvents" in request.query]


def paged_lists(proxy):
    """The first page of each."""
    return [r for r in proxy.requests if r.verb == "list" and r.query.keys() == {"limit"}]


async def watching(proxy):
    await proxy.until(lambda: proxy.watches)


@pytest.fixture
async def client(proxy, kube):
    async with through(proxy, kube, page_size=2, retries=0) as client:
        yield client


@pytest.fixture
async def first(kube):
    return await kube.create(ConfigMap("first"))


async def test_a_watch_gives_what_exists_and_then_each_change(client, kube, first):
    async with listening(client, ConfigMap) as heard:
        assert await heard.next() == ["ADDED first"]
        assert heard.last == first  # with the kind, which items of a list lack
        await kube.patch(first, {"data": {"a": "b"}})
        await kube.delete(first)
        assert await heard.next(2) == ["MODIFIED first", "DELETED first"]


async def test_leaving_the_selector_is_a_deletion(client, kube, first):
    async with listening(client, ConfigMap, labels="!old") as heard:
        await heard.next()
        await kube.patch(first, {"metadata": {"labels": {"old": ""}}})
        assert await heard.next() == ["DELETED first"]


@only("paged")
async def test_a_refused_streaming_list_is_tried_once_and_then_pages_are_used(client, proxy, first):
    for _ in range(2):
        async with listening(client, ConfigMap) as heard:
            assert await heard.next() == ["ADDED first"]
    assert (len(streamed_lists(proxy)), len(paged_lists(proxy))) == (1, 2)


@only("streamed")
async def test_a_streaming_list_and_the_watch_after_it_are_one_request(client, proxy, kube, first):
    async with listening(client, ConfigMap) as heard:
        assert await heard.next() == ["ADDED first"]
        await kube.create(ConfigMap("second"))
        assert await heard.next() == ["ADDED second"]
    assert [request.verb for request in proxy.requests if request.resource] == ["watch"]


@only("streamed")
async def test_streaming_lists_that_fail_are_tried_again_ever_later_and_logged_once(
    client, proxy, first, caplog, monkeypatch
):
    async def lists_at(seconds):
        monkeypatch.setattr(streaming, "time", SimpleNamespace(monotonic=lambda: seconds))
        proxy.clear()
        async with listening(client, ConfigMap) as heard:
            assert await heard.next() == ["ADDED first"]
        return ["streamed"] * len(streamed_lists(proxy)) + ["paged"] * len(paged_lists(proxy))

    caplog.set_level("INFO", "caulk.kube")
    with proxy.reject(500, times=None, where=lambda each: "sendInitialEvents" in each.query):
        assert await lists_at(0) == ["streamed", "paged"]
        assert await lists_at(59) == ["paged"]
        assert await lists_at(60) == ["streamed", "paged"]
    assert await lists_at(179) == ["paged"]
    assert await lists_at(180) == ["streamed"]
    failure, recovery = caplog.messages
    assert "streaming list of ConfigMap" in failure and "(500" in failure
    assert "streams lists again" in recovery


async def test_a_watch_whose_time_is_up_is_renewed_with_no_other_request(proxy, kube, first):
    async with (
        through(proxy, kube, watch_timeout=0.5) as client,
        listening(client, ConfigMap) as heard,
    ):
        await heard.next()
        await watching(proxy)
        proxy.clear()
        await proxy.until(lambda: proxy.requests)
        await kube.create(ConfigMap("second"))
        assert await heard.next() == ["ADDED second"]
    assert {request.verb for request in proxy.requests} == {"watch"}


@pytest.mark.parametrize("cleanly", [False, True])
async def test_a_cut_watch_resumes_without_a_list_though_other_kinds_were_written_last(
    client, proxy, kube, first, cleanly
):
    await kube.create(Secret("other"))
    async with listening(client, ConfigMap) as heard:
        await heard.next()
        await watching(proxy)
        proxy.clear()
        assert proxy.cut_watches(cleanly=cleanly)
        await watching(proxy)
        await kube.create(ConfigMap("second"))
        assert await heard.next() == ["ADDED second"]
    assert not paged_lists(proxy) and not streamed_lists(proxy)


def comparisons(proxy):
    """Each ends by reading the newest object whole."""
    return [r for r in proxy.requests if r.verb == "list" and r.name and r.status == 200]


async def test_a_comparison_that_finds_nothing_leaves_the_watch_open_and_is_not_soon_repeated(
    client, proxy, kube, first, monkeypatch
):
    monkeypatch.setattr(watch, "COMPARE_AFTER", 0.01)
    monkeypatch.setattr(watch, "BRIEF_BREAK", 60)
    async with listening(client, ConfigMap) as heard:
        await heard.next()
        await watching(proxy)
        proxy.clear()
        with proxy.hold(verb="list", where=lambda each: each.query.keys() == {"limit"}) as held:
            proxy.cut_watches()
            await held.hit()
            await kube.create(ConfigMap("meanwhile"))  # which the watch will bring
        assert await heard.next() == ["ADDED meanwhile"]
        assert [each.verb for each in proxy.requests] == ["list", "watch", "list", "list"]

        for name in "abc":
            proxy.clear()
            proxy.cut_watches()
            await kube.create(ConfigMap(name))
            assert await heard.next() == [f"ADDED {name}"]
            assert [each.verb for each in proxy.requests] == ["list", "watch"]


async def test_a_comparison_that_was_put_off_is_made_later(proxy, kube, first, monkeypatch):
    monkeypatch.setattr(watch, "COMPARE_AFTER", 0.01)
    monkeypatch.setattr(watch, "BRIEF_BREAK", 60)
    async with (
        through(proxy, kube, watch_timeout=1) as client,
        listening(client, ConfigMap) as heard,
    ):
        await heard.next()
        for count in (1, 2):
            await eventually(proxy.cut_watches)
            await proxy.until(lambda count=count: len(comparisons(proxy)) == count)


async def test_other_content_under_the_same_version_leads_to_a_list(
    client, proxy, kube, monkeypatch
):
    monkeypatch.setattr(watch, "COMPARE_AFTER", 0.01)
    await kube.create(ConfigMap("older"))
    await kube.create(ConfigMap("newest", data={"a": "restored"}))
    selection = Selection(ConfigMap, kube.namespace)
    watcher = Watcher(client._api, selection)
    known = {
        item.meta.key: Document(item.meta, item.body.replace(b"restored", b"lost"))
        for item in await kube._api.list(selection)
    }
    watcher.known = lambda: known
    async with asyncio.timeout(60), aclosing(watcher.events()) as events:
        while (await anext(events)).type is not EventType.LISTED:
            pass
        waiting = asyncio.ensure_future(anext(events))
        await eventually(lambda: proxy.cut_watches(cleanly=True))
        if (await waiting).type is not EventType.LISTING:
            assert (await anext(events)).type is EventType.LISTING
    assert [request.name for request in comparisons(proxy)] == ["newest"]


@pytest.mark.parametrize("status", [401, 403, 404, 410, 429, 500, 503, "reset"])
async def test_no_refusal_ends_a_watch(client, proxy, kube, first, status):
    async with listening(client, ConfigMap) as heard:
        await heard.next()
        await watching(proxy)
        which = {"times": None, "verb": ("list", "watch")}
        with proxy.reset(**which) if status == "reset" else proxy.reject(status, **which) as fault:
            proxy.cut_watches()
            await fault.hit(3)
            await kube.create(ConfigMap("second"))
        assert await heard.next() == ["ADDED second"]


async def test_a_lasting_failure_is_logged_once_and_so_is_its_end(client, proxy, first, caplog):
    caplog.set_level("INFO", "caulk.kube")
    async with listening(client, ConfigMap) as heard:
        await heard.next()
        await watching(proxy)
        with proxy.reject(403, verb="watch", times=None) as fault:
            proxy.cut_watches()
            await fault.hit(3)
        await eventually(lambda: "again" in caplog.messages[-1])
    assert len([message for message in caplog.messages if "403 Forbidden" in message]) == 1


async def test_after_a_410_the_list_shows_only_as_what_it_changed(client, proxy, kube, list_mode):
    _, changed, deleted, replaced = [await kube.create(ConfigMap(name)) for name in "abcd"]
    async with listening(client, ConfigMap) as heard:
        await heard.next(4)
        await watching(proxy)
        with proxy.delay_watches():
            await kube.patch(changed, {"data": {"a": "b"}})
            await kube.delete(deleted)
            await kube.delete(replaced)
            await kube.create(ConfigMap("d"))
            proxy.clear()
            part = "continue" if list_mode == "paged" else "sendInitialEvents"
            broken = proxy.reset(where=lambda request: part in request.query)
            proxy.expire_watches()
        assert await heard.next(4) == ["MODIFIED b", "DELETED c", "DELETED d", "ADDED d"]
    assert broken.hits == 1  # and a list that broke off deleted nothing


async def test_a_half_open_connection_is_given_up_at_its_deadline(proxy, kube, first):
    async with (
        through(proxy, kube, watch_timeout=0.5, watch_grace=0.5) as client,
        listening(client, ConfigMap) as heard,
    ):
        await heard.next()
        await eventually(lambda: proxy.silence_watches())
        await kube.create(ConfigMap("second"))
        assert await heard.next() == ["ADDED second"]


@pytest.mark.parametrize("cleanly", [False, True])
async def test_a_version_from_the_future_leads_to_a_list(client, proxy, kube, cleanly):
    watcher = Watcher(client._api, Selection(ConfigMap, kube.namespace))
    async with asyncio.timeout(60), aclosing(watcher.events()) as events:
        while (await anext(events)).type is not EventType.LISTED:
            pass
        watcher._version = "999999999"  # as if the server had been restored from a backup
        waiting = asyncio.ensure_future(anext(events))
        await watching(proxy)
        with proxy.delay_watches():
            await kube.create(ConfigMap("unheard"))
            proxy.cut_watches(cleanly=cleanly)
        event = await waiting
        while event.type is not EventType.ITEM:
            event = await anext(events)
    assert event.document.meta.name == "unheard"
    assert 504 in [request.status for request in proxy.requests]


async def test_an_event_that_cannot_be_read_is_got_past_by_a_list(proxy, kube, first):
    async with (
        through(proxy, kube, max_event=4096) as client,
        listening(client, ConfigMap) as heard,
    ):
        await heard.next()
        await kube.create(ConfigMap("large", data={"a": "x" * 5000}))
        assert await heard.next() == ["ADDED large"]


async def test_a_watch_outlives_its_crd_and_follows_a_different_one(client, proxy, kube):
    async with installed(kube) as kind:
        await kube.create(kind("old"))
        async with listening(client, kind) as heard:
            assert await heard.next() == ["ADDED old"]
            await watching(proxy)
            await uninstall(kube, definition(kind))
            assert await heard.next() == ["DELETED old"]
            await install(kube, definition(kind, scope="Cluster"))
            await kube.request("POST", f"/apis/{kind.api_version}/things", kind("new"))
            assert await heard.next() == ["ADDED new"]


async def test_a_failure_before_the_first_list_is_raised_with_the_missing_rule(proxy, kube):
    kubeconfig = await asyncio.to_thread(proxy.kubeconfig_for, "nobody", kube.namespace)
    async with caulk.Client(kubeconfig) as client:
        with pytest.raises(caulk.Forbidden, match=r"verbs: \[watch\]} in namespace test-"):
            await anext(client.watch(ConfigMap))
        with pytest.raises(caulk.Forbidden, match=r"\[namespaces\].* in a ClusterRole"):
            await anext(client.watch(Namespace))


async def test_a_watch_ends_with_its_client(proxy, kube, first):
    async with through(proxy, kube) as client:
        changes = client.watch(ConfigMap)
        await anext(changes)
    with pytest.raises(caulk.UsageError, match="not open"):
        await asyncio.wait_for(anext(changes), 30)


@only("paged")
async def test_a_list_comes_in_pages_and_never_from_a_stale_cache(client, proxy, kube):
    for name in "abcde":
        await kube.create(ConfigMap(name))
    assert names(await client.list(ConfigMap)) == list("abcde")
    queries = [request.query for request in proxy.requests if request.verb == "list"]
    assert [sorted(query) for query in queries] == [["limit"], *[["continue", "limit"]] * 2]


@only("paged")
async def test_a_list_starts_over_when_its_token_expires(client, proxy, kube):
    for name in "abcde":
        await kube.create(ConfigMap(name))
    expiring = proxy.reject(410, times=None, where=lambda request: "continue" in request.query)
    assert names(await client.list(ConfigMap)) == list("abcde")
    async with listening(client, ConfigMap) as heard:
        assert await heard.next(5) == [f"ADDED {name}" for name in "abcde"]
    assert expiring.hits == 2


async def some_large_among_small(kube):
    """In the order of a list. Three of the large ones are over a limit of 64 kB."""
    sizes = {f"a{n}": 25_000 for n in range(5)} | {f"b{n:02}": 0 for n in range(30)}
    for name, size in sizes.items():
        await kube.create(ConfigMap(name, data={"a": "x" * size}))
    return list(sizes)


def page_sizes(proxy):
    return [int(request.query["limit"]) for request in proxy.requests if request.verb == "list"]


@only("paged")
async def test_pages_shrink_to_fit_the_limit_on_a_reply_and_grow_back(proxy, kube):
    everything = await some_large_among_small(kube)
    async with through(proxy, kube, max_reply=64_000) as client:
        assert names(await client.list(ConfigMap)) == everything
        assert page_sizes(proxy) == [100, 25, 6, 1, 1, 1, 1, 1, 1, 2, 4, 8, 16]
        async with listening(client, ConfigMap) as heard:
            assert await heard.next(35) == [f"ADDED {name}" for name in everything]
        expiring = proxy.reject(410, where=lambda request: "continue" in request.query)
        assert names(await client.list(ConfigMap)) == everything
        assert expiring.hits == 1


@only("paged")
async def test_pages_grow_with_a_long_list_up_to_five_times_their_size(proxy, kube):
    everything = [f"c{n:03}" for n in range(620)]
    await asyncio.gather(*(kube.create(ConfigMap(name)) for name in everything))
    async with through(proxy, kube, page_size=1) as client:
        assert names(await client.list(ConfigMap)) == everything
    assert page_sizes(proxy) == [1] * 200 + [2] * 50 + [3] * 34 + [4] * 25 + [5] * 24


@only("paged")
async def test_a_page_that_times_out_is_asked_for_again_smaller(proxy, kube, first):
    await kube.create(ConfigMap("second"))
    async with through(proxy, kube, request_timeout=1) as client:
        with proxy.hold(verb="list", where=lambda each: each.query["limit"] == "100") as slow:
            assert names(await client.list(ConfigMap)) == ["first", "second"]
    assert slow.hits == 1 and page_sizes(proxy)[:2] == [100, 1]


@only("paged")
async def test_one_object_over_the_limit_on_a_reply_is_an_error(proxy, kube):
    await kube.create(ConfigMap("large", data={"a": "x" * 100_000}))
    async with through(proxy, kube, max_reply=64_000) as client:
        with pytest.raises(caulk.Unreachable, match="over the limit of 64000 bytes"):
            await client.list(ConfigMap)
    assert page_sizes(proxy) == [100, 25, 6, 1]


async def test_metadata_alone_keeps_its_real_kind(kube):
    await kube.create(Secret("a", stringData={"k": "v"}))
    watcher = Watcher(kube._api, Selection(Secret, kube.namespace, metadata_only=True))
    bodies = []
    async with asyncio.timeout(60), aclosing(watcher.events()) as events:
        async for event in events:
            event_type, item = event.type, event.document
            if event_type is EventType.LISTED:
                await kube.create(Secret("b", stringData={"k": "v"}))
            if item:
                bodies.append(json.loads(item.body))
            if event_type is EventType.CHANGED:
                break
    assert names(bodies) == ["a", "b"]
    for body in bodies:
        assert body == {"apiVersion": "v1", "kind": "Secret", "metadata": body["metadata"]}
        assert "managedFields" not in body["metadata"]


async def test_a_line_of_six_megabytes_with_a_unicode_line_break_is_one_event(kube, first):
    text = "<" * 1_000_000 + "\x85\u2028end"
    async with listening(kube, ConfigMap) as heard:
        await heard.next()
        await kube.patch(first, {"data": {"a": text}})
        assert await heard.next() == ["MODIFIED first"]
        assert heard.last["data"]["a"] == text


async def test_json_nested_3000_deep_spoils_only_its_own_object(kube, caplog):
    async def create_deep(name):
        deep = '{"a":["]\\"{",' * 1500 + "1" + "]}" * 1500
        body = json.dumps(kind(name, spec="?")).replace('"?"', deep).encode()
        path = f"/apis/{kind.api_version}/namespaces/{kube.namespace}/things"
        await kube._api.transport.request("POST", path, body=body)

    async with installed(kube) as kind:
        await create_deep("listed")
        await kube.create(kind("plain"))
        listed = await kube._api.list(Selection(kind, kube.namespace))
        assert [item.meta.name for item in listed] == ["listed", "plain"]
        for reading in (kube.get(kind, "listed"), kube.list(kind)):
            with pytest.raises(caulk.Misfit, match=r"/listed does not fit .* nested too deeply"):
                await reading

        async with listening(kube, kind) as heard:
            assert await heard.next() == ["ADDED plain"]
            await create_deep("watched")
            await kube.create(kind("later"))
            assert await heard.next() == ["ADDED later"]
        assert len([each for each in caplog.messages if "nested too deeply" in each]) == 2

        await kube.delete(kind("listed"))
        assert await kube.get(kind, "listed") is None
