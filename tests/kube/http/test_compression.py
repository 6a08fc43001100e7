import asyncio
import gzip
import itertools
import json
import random
from contextlib import aclosing

import pytest

import caulk
from caulk.kube.api import Selection
from caulk.kube.client import api_of
from caulk.kube.errors import Garbled
from caulk.kube.http import connections
from caulk.kube.http.compression import UnpackedStream
from caulk.kube.http.transport import Transport
from caulk.kube.login.config import Config
from caulk.kube.login.export import kubeconfig_of
from caulk.kube.watch import EventType, Watcher
from tests.kube.peers import END, listening, opened, read_request, reply, scripted
from tests.support import ConfigMap

TEXT = b"a" * 5000
PACKED = gzip.compress(TEXT)


def zipped(body, status=200, encoding="gzip"):
    return reply(status, body, f"Content-Encoding: {encoding}")


async def test_a_reply_that_unpacks_to_the_limit_is_read_and_its_connection_is_reused():
    async with (
        scripted(zipped(PACKED), zipped(b"", 304)) as peer,
        opened(Config(server=peer.url), max_reply=len(TEXT)) as transport,
    ):
        assert (await transport.request("GET", "/")).body == TEXT
        assert (await transport.request("GET", "/")).status == 304
    assert (peer.requests[0].headers["Accept-Encoding"], peer.connections) == ("gzip", 1)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (zipped(gzip.compress(TEXT + b"a")), "the unpacked reply is over the limit of 5000 bytes"),
        (zipped(PACKED[:-4]), "not one complete gzip stream"),
        (zipped(PACKED + PACKED), "not one complete gzip stream"),
        (zipped(PACKED[:-8] + bytes(8)), "not valid gzip"),
        (zipped(b"{}"), "not valid gzip"),
        (zipped(b"{}", encoding="br"), "the encoding 'br', which was not asked for"),
    ],
    ids=["large", "cut", "twice", "checksum", "plain", "brotli"],
)
async def test_a_reply_that_cannot_be_unpacked_is_refused(answer, cause):
    async with scripted(answer) as peer, opened(Config(server=peer.url), max_reply=5000) as client:
        with pytest.raises(Garbled, match=cause):
            await client.request("GET", "/")


async def test_a_kubeconfig_can_turn_compression_off(tmp_path):
    async with scripted(reply()) as peer:
        document = kubeconfig_of(Config(server=peer.url, disable_compression=True))
        assert document["clusters"][0]["cluster"]["disable-compression"] is True
        (tmp_path / "config").write_text(json.dumps(document))
        async with caulk.Client(tmp_path / "config") as client:
            await client.request("GET", "/")
    assert peer.requests[0].headers["Accept-Encoding"] == "identity"


async def test_a_real_list_comes_packed_and_its_pages_shrink_to_the_unpacked_limit(
    kube, proxy, monkeypatch
):
    sizes, unpacked = [], connections.unpacked

    def measured(body, *rest):
        sizes.append(len(body))
        return unpacked(body, *rest)

    made = [await kube.create(ConfigMap(name, data={"a": name * 200_000})) for name in "abc"]
    monkeypatch.setattr(connections, "unpacked", measured)
    limits = caulk.Limits(max_reply=500_000, page_size=4)
    async with caulk.Client(proxy.kubeconfig, namespace=kube.namespace, limits=limits) as client:
        assert await client.list(ConfigMap) == made
    assert [each.query["limit"] for each in proxy.requests if each.verb == "list"][:2] == ["4", "1"]
    assert len(sizes) == 4 and max(sizes) < 20_000


@pytest.mark.parametrize("seed", range(20))
async def test_a_stream_of_members_unpacks_in_small_pieces_wherever_it_is_cut(seed):
    chance = random.Random(seed)
    texts = [chance.randbytes(3) * chance.choice([0, 1, 900, 90_000]) for _ in range(8)]
    packed = b"".join(map(gzip.compress, texts))
    cuts = sorted({0, len(packed), *(chance.randrange(len(packed)) for _ in range(5 * seed))})
    chunks = (packed[start:end] for start, end in itertools.pairwise(cuts))

    async def read():
        return next(chunks, b"")

    stream, pieces = UnpackedStream(read), []
    while piece := await stream.read():
        pieces.append(piece)
    assert b"".join(pieces) == b"".join(texts)
    assert max(map(len, pieces)) <= 65536


async def test_each_member_of_a_stream_is_delivered_before_the_next_is_sent():
    """As from Kubernetes 1.37, which keeps compressing the events that follow a streaming list."""
    delivered, asked = asyncio.Event(), []

    async def serve(reader, writer):
        asked.append((await read_request(reader)).headers["Accept-Encoding"])
        writer.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n")
        writer.write(b"Content-Encoding: gzip\r\n\r\n")
        for member in map(gzip.compress, (b"one\ntwo\n", b"three\n")):
            writer.write(b"%x\r\n%s\r\n" % (len(member), member))
            await delivered.wait()
        writer.write(END)

    async with (
        listening(serve) as port,
        opened(Config(server=f"http://127.0.0.1:{port}")) as transport,
        transport.stream("/", deadline=30, compressed=True) as lines,
    ):
        assert [await anext(lines), await anext(lines)] == [b"one", b"two"]
        delivered.set()
        assert [line async for line in lines] == [b"three"]
    assert asked == ["gzip"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (zipped(gzip.compress(TEXT + b"a\n")), "a line is over the limit of 5000 bytes"),
        (zipped(b"{}\n"), "not valid gzip"),
        (zipped(b"{}\n", encoding="br"), "the encoding 'br', which was not asked for"),
    ],
    ids=["large", "plain", "brotli"],
)
async def test_a_stream_that_cannot_be_unpacked_is_refused(answer, cause):
    async with scripted(answer) as peer, opened(Config(server=peer.url), max_event=5000) as client:
        with pytest.raises(Garbled, match=cause):
            async with client.stream("/", deadline=30, compressed=True) as lines:
                await anext(lines)


async def test_only_a_watch_that_begins_with_a_list_asks_for_gzip(kube, monkeypatch):
    asked, stream = [], Transport.stream

    def recorded(transport, path, **options):
        asked.append(("sendInitialEvents" in options["query"], options["compressed"]))
        return stream(transport, path, **options)

    monkeypatch.setattr(Transport, "stream", recorded)
    await kube.create(ConfigMap("a"))
    watcher = Watcher(api_of(kube), Selection(ConfigMap, namespace=kube.namespace))
    async with aclosing(watcher.events()) as events:
        async for event in events:
            if event.type is EventType.LISTED:
                await kube.create(ConfigMap("b"))
            elif event.type is EventType.CHANGED:
                break
    assert (True, True) in asked and all(lists == compressed for lists, compressed in asked)
