import asyncio
import gc
import logging
import re
import socket
from contextlib import asynccontextmanager, closing, suppress

import pytest

from caulk.kube.certificates import Authority
from caulk.kube.errors import ConfigError
from caulk.runtime.serving import connection, listener
from caulk.runtime.serving.certificates import serving_context
from caulk.runtime.serving.messages import text
from caulk.runtime.spec.settings import Address
from caulk.testing import eventually
from tests.runtime.serving.support import ask, mount

pytestmark = pytest.mark.both_loops

GET = b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"


@asynccontextmanager
async def sending(address, data=b""):
    reader, writer = await asyncio.open_connection(*address)
    try:
        writer.write(data)
        yield reader
    finally:
        writer.close()
        with suppress(OSError):
            await writer.wait_closed()


async def until_closed(reader):
    with suppress(ConnectionResetError):
        return await asyncio.wait_for(reader.read(), 5)
    return b""


def at(address):
    return f"{address.host}:{address.port}"


async def test_a_taken_port_is_named(listening):
    async with listening() as address:
        with pytest.raises(ConfigError, match=f"serve test on {at(address)}: Address already in"):
            async with listening(port=address.port):
                pass


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")
def test_no_host_means_both_ipv4_and_ipv6(monkeypatch):
    monkeypatch.setattr(socket.socket, "listen", lambda *_: None)  # tests listen only on loopback
    with listener._bind("test", Address("", 0)) as sock:
        assert sock.getsockname()[0] == "::"
        assert not sock.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)


@pytest.mark.parametrize("chunked", [None, True])
@pytest.mark.parametrize(("size", "status"), [(9, 200), (10, 413), (1_000_000, 413)])
async def test_a_body_is_bounded(listening, size, status, chunked):
    async with listening() as address:
        answer = await ask(at(address), "/", method="POST", data=b"x" * size, chunked=chunked)
        assert answer.status == status


async def test_a_large_body_waits_until_it_is_asked_for(listening):
    async def count(request):
        await asyncio.sleep(0)
        return text(str(len(await request.read(2**20))))

    async with listening(count) as address:
        assert (await ask(at(address), "/", method="POST", data=b"x" * 2**20)).text == "1048576"


async def test_a_connection_carries_one_request_after_another(listening):
    async def where(request):
        return text(f"{request.method} {request.path} {request.query} {request.headers}.")

    async with listening(where) as address:
        reader, writer = await asyncio.open_connection(*address)
        with closing(writer):
            writer.write(b"HEAD / HTTP/1.1\r\n\r\n")
            assert b"Content-Length: 13\r\n" in await reader.readuntil(b"\r\n\r\n")
            for byte in b"GET /a%20b?c=1&c=2&d HTTP/1.1\r\nConnection: close\r\n\r\n":
                writer.write(bytes([byte]))
                await asyncio.sleep(0)
            answer = await until_closed(reader)
    assert answer.startswith(b"HTTP/1.1 200 OK\r\n")
    assert answer.endswith(b"GET /a b {'c': ['1', '2'], 'd': ['']} {'connection': 'close'}.")


@pytest.mark.parametrize(
    "sent",
    [
        GET * 1000,
        GET + b"rubbish",
        b"GET / HTTP/1.0\r\n\r\n",
        b"GET / HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n\r\n",
    ],
    ids=["pipelined", "followed by rubbish", "old", "upgrading"],
)
async def test_a_whole_request_is_answered_once_before_hanging_up(listening, sent):
    async with listening() as address, sending(address, sent) as reader:
        answer = await until_closed(reader)
    assert re.findall(rb"HTTP/1.1 \d+|Connection: \w+", answer) == [
        b"HTTP/1.1 200",
        b"Connection: close",
    ]


async def test_a_handler_is_cancelled_when_its_client_goes(listening):
    seen = []

    async def handler(request):
        seen.append("began")
        try:
            await asyncio.Event().wait()
        finally:
            seen.append("ended")

    async with listening(handler) as address:
        async with sending(address, GET):
            await eventually(lambda: seen)
        await eventually(lambda: seen == ["began", "ended"])


async def test_bad_requests_get_400_and_leave_nothing_in_the_log(listening, caplog):
    bad = [
        b"\x16\x03\x01\x02\x00 a TLS hello\r\n\r\n",
        b"GET / HTTP/1.1\r\nHost: x\r\nAuthorization: " + b"x" * 17_000 + b"\r\n\r\n",
        b"GET / HTTP/1.1\r\nEndless: " + b"x" * 40_000,
        b"GET /" + b"x" * 17_000,
        b"GET / HTTP/1.1\r\nHost: x\r\n" + b"A: b\r\n" * 100 + b"\r\n",
        b"POST / HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
    ]
    async with listening() as address:
        for request in bad:
            async with sending(address, request) as reader:
                assert b" 400 " in await until_closed(reader)
        assert (await ask(at(address), "/", headers={"A": "x" * 16_000})).status == 200
    assert not [each for each in caplog.records if each.levelno >= logging.WARNING]


async def test_a_handlers_own_error_is_logged(listening, caplog):
    async def broken(request):
        raise KeyError("oops")

    async with listening(broken) as address:
        assert (await ask(at(address), "/")).status == 500
    assert "KeyError: 'oops'" in caplog.text


@pytest.mark.parametrize(
    ("limit", "sent"),
    [
        ("HEADER_TIMEOUT", b"GET / HT"),
        ("REQUEST", b"POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 5\r\n\r\nab"),
        ("IDLE", GET),
    ],
)
async def test_a_slow_client_is_dropped(listening, monkeypatch, limit, sent):
    monkeypatch.setattr(connection, limit, 0.05)
    async with listening() as address, sending(address, sent) as reader:
        assert (b" 200 " in await until_closed(reader)) == (limit == "IDLE")


async def test_idle_clients_cannot_lock_others_out(listening, monkeypatch):
    monkeypatch.setattr(connection, "MOST_CONNECTIONS", 2)
    async with listening() as address, sending(address, GET) as oldest:
        await oldest.readuntil(b"\r\n\r\n")
        async with sending(address, GET) as newer:
            await newer.readuntil(b"\r\n\r\n")
            assert (await ask(at(address), "/")).status == 200
            assert await until_closed(oldest) == b""


async def test_leaving_finishes_quick_requests_and_cancels_the_rest(listening, monkeypatch):
    monkeypatch.setattr(listener, "DRAIN", 0.2)
    arrived, leaving, before = [], asyncio.Event(), asyncio.all_tasks()

    async def handler(request):
        arrived.append(request.path)
        await (leaving if request.path == "/" else asyncio.Event()).wait()
        return text("done")

    server = listening(handler)
    address = await server.__aenter__()
    async with (
        sending(address) as idle,
        sending(address, GET) as quick,
        sending(address, GET.replace(b" / ", b" /never ")) as slow,
    ):
        await eventually(lambda: len(arrived) == 2)
        asyncio.get_running_loop().call_later(0.02, leaving.set)
        await server.__aexit__(None, None, None)
        assert asyncio.all_tasks() == before
        assert (await until_closed(quick)).endswith(b"done")
        assert await until_closed(slow) == await until_closed(idle) == b""


async def test_leaving_ends_an_unfinished_handshake(listening, tmp_path):
    mount(tmp_path, Authority().server("127.0.0.1"))
    server = listening(tls=serving_context(tmp_path, "tls.crt", "tls.key"))
    address = await server.__aenter__()
    async with sending(address) as silent:
        await eventually(lambda: any("handshake" in t.get_name() for t in asyncio.all_tasks()))
        await server.__aexit__(None, None, None)
        assert await until_closed(silent) == b""


@pytest.mark.parametrize("turns", range(8))
async def test_a_request_that_arrives_as_the_server_stops_is_no_error(listening, caplog, turns):
    with socket.socket() as client:
        async with listening() as address:
            client.connect(address)
            client.sendall(GET)
            for _ in range(turns):
                await asyncio.sleep(0)
        client.setblocking(False)
        with suppress(ConnectionResetError):
            while await asyncio.wait_for(asyncio.get_running_loop().sock_recv(client, 4096), 5):
                pass
    gc.collect()  # A task's exception is logged when the task is collected.
    assert [each.message for each in caplog.records if each.levelno >= logging.ERROR] == []
