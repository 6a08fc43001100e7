import asyncio
import socket
from contextlib import AsyncExitStack

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caulk.kube.certificates import Authority
from caulk.kube.errors import Throttled, Unreachable
from caulk.kube.http.lines import LineSplitter
from caulk.kube.http.transport import TransportStatistics
from caulk.kube.limits import MIB
from caulk.kube.login.config import Config
from tests.kube.peers import (
    CHUNKED,
    END,
    chunk,
    cut_after,
    opened,
    reply,
    scripted,
    serving_as,
    silence,
    until,
)


async def drain(transport, deadline=10):
    async with transport.stream("/", deadline=deadline) as lines:
        return [line async for line in lines]


@settings(derandomize=True, database=None)
@given(st.lists(st.text("a\n\r\x85\u2028", max_size=6).map(str.encode)))
def test_lines_do_not_depend_on_where_chunks_end(chunks):
    splitter = LineSplitter(limit=1000)
    lines = []
    for each in chunks:
        splitter.feed(each)
        lines.extend(iter(splitter.take, None))
    assert lines == [line for line in b"".join(chunks).split(b"\n")[:-1] if line]


async def test_a_clean_end_discards_the_unfinished_tail():
    async with (
        scripted(CHUNKED + chunk(b"a\nb") + chunk(b"c\nunfinished") + END) as peer,
        opened(Config(server=peer.url), max_event=10) as transport,
    ):
        assert await drain(transport) == [b"a", b"bc"]


@pytest.mark.parametrize(
    ("answer", "limits", "deadline", "cause"),
    [
        (cut_after(CHUNKED + chunk(b"a\n")), {}, 10, "the connection broke"),
        (cut_after(), {}, 10, "the connection broke"),
        (CHUNKED + chunk(b"x" * 11), {"max_event": 10}, 10, "a line is over the limit of 10 bytes"),
        (CHUNKED + chunk(b"x" * 11 + b"\n"), {"max_event": 10}, 10, "a line is over the limit"),
        (CHUNKED, {}, 0.1, "outlived its deadline of 0.1 s"),
        (silence, {}, 0.1, "outlived its deadline of 0.1 s"),
        (silence, {"request_timeout": 0.1}, 10, "timed out after 0.1 s"),
    ],
    ids=["cut", "cut early", "endless line", "long line", "deaf", "deaf early", "no headers"],
)
async def test_a_stream_that_goes_wrong_says_how(answer, limits, deadline, cause):
    async with scripted(answer) as peer, opened(Config(server=peer.url), **limits) as transport:
        with pytest.raises(Unreachable, match=cause):
            await drain(transport, deadline)
        await until(lambda: transport.statistics().connections == 0)
        assert transport.statistics().watches == 0
    assert len(peer.requests) == 1


async def test_a_refused_stream_is_not_retried():
    async with (
        scripted(reply(429, b"busy", "Retry-After: 0")) as peer,
        opened(Config(server=peer.url)) as transport,
    ):
        with pytest.raises(Throttled, match="busy"):
            await drain(transport)
    assert len(peer.requests) == 1


async def test_streams_take_no_connection_from_requests():
    async with (
        scripted(CHUNKED, CHUNKED, CHUNKED, reply()) as peer,
        opened(Config(server=peer.url), connections=1) as transport,
    ):
        async with AsyncExitStack() as streams:
            for _ in range(3):
                await streams.enter_async_context(transport.stream("/", deadline=10))
            await transport.request("POST", "/")
            assert transport.statistics() == TransportStatistics(4, watches=3, requests=4)
        await until(lambda: peer.hung_up == 3)
        await until(lambda: transport.statistics() == TransportStatistics(1, 0, 4))


async def test_closing_the_transport_ends_a_stream():
    async with scripted(CHUNKED) as peer, opened(Config(server=peer.url)) as transport:
        reading = asyncio.create_task(drain(transport, deadline=600))
        await until(lambda: transport.statistics().watches)
        await transport.close()
        with pytest.raises(Unreachable, match="the client was closed"):
            await asyncio.wait_for(reading, 10)


async def test_leaving_does_not_wait_for_a_dead_peer_to_say_goodbye():
    async def go_deaf(reader, writer):
        writer.write(CHUNKED)
        writer.transport.pause_reading()
        await asyncio.Future()

    authority = Authority()
    async with (
        scripted(go_deaf, tls=serving_as(authority.server("127.0.0.1"))) as peer,
        opened(Config(server=peer.url, certificate_authority=authority.certificate)) as transport,
    ):
        async with transport.stream("/", deadline=10):
            assert transport.statistics().connections == 1
        await until(lambda: transport.statistics().connections == 0)


async def test_a_burst_waits_at_the_server_until_it_is_read():
    total, sent, stalled = 64, 0, asyncio.Event()

    async def flood(reader, writer):
        nonlocal sent
        writer.write(CHUNKED)
        while sent < total:
            writer.write(chunk(b"x" * MIB + b"\n"))
            sent += 1
            try:
                await asyncio.wait_for(writer.drain(), 0.2)
            except TimeoutError:
                stalled.set()
                await writer.drain()
        writer.write(END)
        stalled.set()

    async with (
        scripted(flood) as peer,
        opened(Config(server=peer.url)) as transport,
        transport.stream("/", deadline=60) as lines,
    ):
        await stalled.wait()
        assert sent < total / 2
        assert [len(line) async for line in lines] == [MIB] * total


@pytest.mark.skipif(not hasattr(socket, "TCP_KEEPIDLE"), reason="needs Linux's socket options")
async def test_a_stream_probes_its_peer(monkeypatch):
    authority = Authority()
    made = []
    connect = socket.socket.connect
    monkeypatch.setattr(socket.socket, "connect", lambda s, to: made.append(s) or connect(s, to))
    async with (
        scripted(CHUNKED, tls=serving_as(authority.server("127.0.0.1"))) as peer,
        opened(Config(server=peer.url, certificate_authority=authority.certificate)) as transport,
        transport.stream("/", deadline=10),
    ):
        assert made[0].getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert made[0].getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE) == 30
