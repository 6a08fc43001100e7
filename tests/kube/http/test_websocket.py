"""Commands in pods, against servers that do what a real one does only now and then."""

import asyncio
import json
from contextlib import asynccontextmanager
from socket import SHUT_WR

import pytest
from wsproto.connection import Connection, ConnectionType
from wsproto.events import BytesMessage, CloseConnection, Ping
from wsproto.utilities import generate_accept_token

from caulk.kube.certificates import Authority
from caulk.kube.errors import ApiError, Garbled, Unreachable
from caulk.kube.http.websocket import websocket
from caulk.kube.login.config import Config
from caulk.kube.pods import RunningCommand
from tests.kube.peers import listening, opened, read_request, relay, reply, scripted, serving_as

AUTHORITY = Authority()
CLOSE = CloseConnection(code=1000)
SUCCESS = BytesMessage(b'\3{"status": "Success"}')


def frames(*events):
    return b"".join(map(Connection(ConnectionType.SERVER).send, events))


@asynccontextmanager
async def switching(first, then=None):
    """Sends `first` in one piece with the 101, calls `then`, and closes the connection."""

    async def switch(reader, writer):
        accept = generate_accept_token(peer.requests[-1].headers["Sec-WebSocket-Key"].encode())
        head = b"HTTP/1.1 101 X\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        writer.write(head + b"Sec-WebSocket-Accept: %s\r\n\r\n" % accept + first)
        if then:
            await then(reader, writer)
        writer.close()
        await writer.wait_closed()

    async with scripted(switch, tls=serving_as(AUTHORITY.server("127.0.0.1"))) as peer:
        yield peer


def trusting(peer, **options):
    return opened(Config(server=peer.url, certificate_authority=AUTHORITY.certificate, **options))


async def run(transport):
    async with websocket(transport, "/exec", ["v4.channel.k8s.io"]) as socket:
        return await RunningCommand(socket, ["backup"], b"").finish()


@pytest.mark.both_loops
async def test_nothing_is_lost_when_the_server_closes_before_the_output_is_read():
    """The output is more than is read ahead, and less than TLS buffers."""
    rest = b"\2" * 300_000
    parts = BytesMessage(b"\1a", message_finished=False), BytesMessage(rest)
    sent = asyncio.Event()

    async def hang_up(reader, writer):
        await asyncio.sleep(0)
        with writer.get_extra_info("socket").dup() as raw:
            raw.shutdown(SHUT_WR)
        sent.set()
        await reader.read()

    async with (
        switching(frames(*parts, SUCCESS, CLOSE), hang_up) as peer,
        trusting(peer) as transport,
        websocket(transport, "/exec", ["v4.channel.k8s.io"]) as socket,
    ):
        await sent.wait()
        for _ in range(100):  # The end of the connection arrives in one of these turns.
            await asyncio.sleep(0)
        done = await RunningCommand(socket, ["backup"], b"").finish()
    assert done.stdout.encode() == b"a" + rest


@pytest.mark.parametrize(
    ("sent", "failure", "message"),
    [
        (frames(BytesMessage(b"\1half")), Unreachable, "the connection broke"),
        (frames(BytesMessage(b"\1half"), CLOSE), Unreachable, "ended before backup did"),
        (b"\xff\xff\xff", Garbled, "broke the WebSocket protocol"),
        (frames(BytesMessage(b"\3oops"), CLOSE), Garbled, "JSON"),
        (
            frames(BytesMessage(b"\3" + json.dumps({"message": "no such file"}).encode()), CLOSE),
            ApiError,
            "no such file",
        ),
    ],
    ids=["cut", "no status", "bad frame", "bad status", "not started"],
)
async def test_only_a_status_of_success_is_success(sent, failure, message):
    async with switching(sent) as peer, trusting(peer) as transport:
        with pytest.raises(failure, match=message):
            await run(transport)
        assert len(peer.requests) == 1


async def test_a_proxy_that_drops_the_upgrade_is_named():
    async with scripted(reply(200)) as peer, opened(Config(server=peer.url)) as transport:
        with pytest.raises(Garbled, match="check that every proxy on the way passes upgrades"):
            await run(transport)


async def test_nothing_is_sent_after_leadership_is_lost():
    def fence():
        raise RuntimeError("no longer the leader")

    async with switching(frames(SUCCESS, CLOSE)) as peer, trusting(peer) as transport:
        transport.before_write = fence
        with pytest.raises(RuntimeError, match="no longer the leader"):
            await run(transport)
        transport.before_write = None
        await run(transport)
        assert len(peer.requests) == 1


async def test_a_silent_command_is_kept_alive_by_pings_both_ways(monkeypatch):
    monkeypatch.setattr("caulk.kube.http.websocket.PING_INTERVAL", 0.01)
    heard = set()

    async def listen(reader, writer):
        server = Connection(ConnectionType.SERVER)
        while len(heard) < 2:
            server.receive_data(await reader.readexactly(1))
            heard.update(type(event).__name__ for event in server.events())
        writer.write(frames(SUCCESS, CLOSE))
        await reader.read()

    async with switching(frames(Ping()), listen) as peer, trusting(peer) as transport:
        await run(transport)
    assert heard == {"Ping", "Pong"}


async def test_a_command_goes_through_the_kubeconfigs_proxy_with_its_login():
    async def tunnel(reader, writer):
        asked.append((await read_request(reader)).method)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await relay(reader, writer, peer.port)

    asked = []
    async with (
        switching(frames(BytesMessage(b"\1done"), SUCCESS, CLOSE)) as peer,
        listening(tunnel) as port,
        trusting(peer, proxy_url=f"http://127.0.0.1:{port}", token="secret") as transport,
    ):
        assert (await run(transport)).stdout == "done"
    assert (asked, peer.requests[0].headers["Authorization"]) == (["CONNECT"], "Bearer secret")
