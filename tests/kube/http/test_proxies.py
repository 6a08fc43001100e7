import base64
import traceback

import pytest
from yarl import URL

from caulk.kube.certificates import Authority
from caulk.kube.errors import ConfigError, Unreachable
from caulk.kube.http.proxies import choose_proxy
from caulk.kube.login.config import Config, Impersonation
from tests.kube.peers import (
    CHUNKED,
    END,
    chunk,
    cut_after,
    listening,
    opened,
    read_request,
    refusing_port,
    relay,
    reply,
    scripted,
    serving_as,
)

AUTHORITY = Authority()
PROXY = "http://proxy.test:3128"
LOGIN = "ann:p%40ss"


@pytest.mark.parametrize(
    ("host", "no_proxy", "proxied"),
    [
        ("api.example.com", "", True),
        ("api.example.com", "*", False),
        ("api.example.com", "other.org, EXAMPLE.com", False),
        ("example.com", "example.com", False),
        ("badexample.com", "example.com", True),
        ("example.com", ".example.com", True),
        ("api.example.com", "*.example.com", False),
        ("example.com", "example.com:443", False),
        ("example.com:6443", "example.com:443", True),
        ("10.96.0.1", "10.96.0.0/12", False),
        ("10.112.0.1", "10.96.0.0/12,fd00::/8,not/cidr", True),
        ("10.96.0.1", "10.96.0.1:443", False),
        ("10.96.0.1", "0.1", True),
        ("[fd00::1]", "fd00::/8", False),
        ("[fd00::1]", "fd00:0::1", False),
        ("[fd00::1]:6443", "[fd00::1]:6443", False),
        ("localhost", "", False),
        ("127.0.0.2", "", False),
        ("[::1]", "", False),
    ],
)
def test_no_proxy_is_read_as_go_reads_it(host, no_proxy, proxied):
    environ = {"HTTPS_PROXY": PROXY, "no_proxy": no_proxy}
    chosen = choose_proxy(Config(server=f"https://{host}"), environ)
    assert chosen == (URL(PROXY) if proxied else None)


def test_each_scheme_has_its_own_variable():
    environ = {"https_proxy": "a:1", "HTTP_PROXY": "socks5://b:2", "http_proxy": "c:3"}
    assert choose_proxy(Config(server="https://x"), environ) == URL("http://a:1")
    assert choose_proxy(Config(server="http://x"), environ) == URL("socks5://b:2")


def test_proxy_url_beats_the_environment():
    config = Config(server="https://localhost", proxy_url=PROXY)
    assert choose_proxy(config, {"HTTPS_PROXY": "other:1", "NO_PROXY": "*"}) == URL(PROXY)


def test_a_bad_variable_is_named_but_not_quoted():
    with pytest.raises(ConfigError, match="HTTPS_PROXY is not a valid URL") as caught:
        choose_proxy(Config(server="https://x"), {"HTTPS_PROXY": "http://ann:hunter2@host:port"})
    assert "hunter2" not in str(caught.value)


def behind(proxy_url, server_name=None):
    """A server whose name only the proxy knows."""
    return Config(
        server="https://cluster.invalid:6443",
        certificate_authority=AUTHORITY.certificate,
        tls_server_name=server_name,
        proxy_url=proxy_url,
        token="secret",
        impersonation=Impersonation(user="bob"),
    )


def cluster(name="cluster.invalid"):
    answers = reply(200, b"one"), reply(200, b"two"), CHUNKED + chunk(b"three\n") + END
    return scripted(*answers, tls=serving_as(AUTHORITY.server(name)))


async def converse(config):
    async with opened(config) as transport:
        bodies = [(await transport.request("GET", "/")).body for _ in range(2)]
        assert transport.statistics().connections == 1
        async with transport.stream("/", deadline=10) as lines:
            return bodies + [line async for line in lines]


@pytest.mark.parametrize("scheme", ["http", "https"])
async def test_a_tunnel_shows_the_proxy_nothing_but_its_own_login(scheme):
    asked = []

    async def tunnel(reader, writer):
        asked.append(await read_request(reader))
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await relay(reader, writer, peer.port)

    tls = serving_as(AUTHORITY.server("127.0.0.1")) if scheme == "https" else None
    async with cluster("other.name") as peer, listening(tunnel, tls) as port:
        config = behind(f"{scheme}://{LOGIN}@127.0.0.1:{port}", "other.name")
        assert await converse(config) == [b"one", b"two", b"three"]
    assert (asked[0].method, asked[0].target) == ("CONNECT", "cluster.invalid:6443")
    assert base64.b64decode(asked[0].headers["Proxy-Authorization"].split()[1]) == b"ann:p@ss"
    assert not {"Authorization", "Impersonate-User"} & set(asked[0].headers)
    assert peer.requests[0].headers["Authorization"] == "Bearer secret"
    assert not any("Proxy-Authorization" in request.headers for request in peer.requests)


async def test_the_environments_proxy_is_used(monkeypatch):
    async with scripted(reply(200, b"relayed")) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        monkeypatch.setenv("NO_PROXY", "nothing")
        async with opened(Config(server="http://cluster.invalid")) as transport:
            assert (await transport.request("GET", "/api")).body == b"relayed"
    assert proxy.requests[0].target == "http://cluster.invalid/api"


@pytest.mark.parametrize("server_name", [None, "other.name"])
async def test_a_socks_proxy_resolves_the_name(server_name):
    asked = []

    async def socks(reader, writer):
        async def counted(skip=0):
            return await reader.readexactly((await reader.readexactly(skip + 1))[-1])

        await counted(skip=1)
        writer.write(b"\x05\x02")
        user, password = await counted(skip=1), await counted()
        writer.write(b"\x01\x00")
        host, port = await counted(skip=4), int.from_bytes(await reader.readexactly(2))
        asked.append((user, password, host, port))
        writer.write(b"\x05\x00\x00\x01" + bytes(6))
        await relay(reader, writer, peer.port)

    async with cluster(server_name or "cluster.invalid") as peer, listening(socks) as port:
        config = behind(f"socks5://{LOGIN}@127.0.0.1:{port}", server_name)
        assert await converse(config) == [b"one", b"two", b"three"]
    assert asked == [(b"ann", b"p@ss", b"cluster.invalid", 6443)] * 2


async def failure_through(scheme, port):
    async with opened(behind(f"{scheme}://{LOGIN}@127.0.0.1:{port}"), retries=0) as transport:
        with pytest.raises(Unreachable) as caught:
            await transport.request("GET", "/")
    printed = "".join(traceback.format_exception(caught.value))
    assert "p%40ss" not in printed
    assert "p@ss" not in printed
    return str(caught.value).partition(f" through the proxy {scheme}://127.0.0.1:{port}: ")[2]


@pytest.mark.parametrize("scheme", ["http", "https", "socks5"])
async def test_a_proxy_that_is_down_is_named_without_its_password(scheme):
    with refusing_port() as port:
        assert await failure_through(scheme, port) == "connection refused"


async def test_a_proxy_that_refuses_is_named_without_its_password():
    async with scripted(reply(407)) as proxy:
        assert await failure_through("http", proxy.port) == "the proxy refused with status 407"
    async with listening(cut_after(b"\x05\xff")) as port:
        assert "authentication" in await failure_through("socks5", port)
