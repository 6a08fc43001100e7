import gzip
import json

import pytest

import caulk
from caulk.kube.errors import Garbled
from caulk.kube.http import connections
from caulk.kube.login.config import Config
from caulk.kube.login.export import kubeconfig_of
from tests.kube.peers import opened, reply, scripted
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
