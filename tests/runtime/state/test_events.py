import asyncio

import pytest

from caulk.kube.wire import Key
from caulk.runtime.state import events
from caulk.runtime.state.ownership import OwnerId
from tests.support import ConfigMap, Event


@pytest.fixture
async def recorder(kube):
    now = [0.0]
    recorder = events.Recorder(kube._api, clock=lambda: now[0])
    recorder.now = now
    task = asyncio.create_task(recorder.run())
    yield recorder
    task.cancel()


@pytest.fixture
def say(recorder, kube):
    async def say(message, reason="Reason", name="a"):
        about = OwnerId("op", "maps", ConfigMap, Key(kube.namespace, name), f"uid-{name}")
        recorder.record(about, reason, message, warning=False)
        await recorder.flush()

    return say


async def test_repeats_are_counted_and_rationed(say, recorder, kube):
    for _ in range(40):
        await say("again")
    assert [each["count"] for each in await kube.list(Event)] == [events.BURST]
    recorder.now[0] += events.REFILL
    await say("again")
    assert [each["count"] for each in await kube.list(Event)] == [41]


async def test_the_source_is_the_controller(say, kube):
    await say("hello")
    [event] = await kube.list(Event)
    assert event["source"]["component"] == event["reportingComponent"] == "maps-controller"


async def test_many_messages_for_one_reason_become_one_event(say, kube):
    for number in range(15):
        await say(f"attempt {number}")
    listed = await kube.list(Event)
    assert len(listed) == events.SIMILAR
    assert (listed[-1]["message"], listed[-1]["count"]) == (
        "(combined from similar events): attempt 14",
        6,
    )


async def test_an_event_that_has_expired_is_made_anew(say, kube):
    await say("again")
    await kube.delete((await kube.list(Event))[0])
    await say("again")
    assert [each["count"] for each in await kube.list(Event)] == [2]


async def test_long_names_and_messages_are_cut_to_fit(say, kube):
    await say("é" * 5000, name="n" * 253)
    assert [each["message"] for each in await kube.list(Event)] == ["é" * 512]


async def test_memory_and_the_backlog_are_bounded(kube):
    recorder = events.Recorder(kube._api)
    for number in range(events.REMEMBERED + 100):
        recorder.record(
            OwnerId("op", "maps", ConfigMap, Key("n", "a"), str(number)), "R", "m", warning=True
        )
    assert (recorder.remembered, len(recorder._unsent)) == (events.REMEMBERED, events.QUEUED)
