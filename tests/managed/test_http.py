"""`HttpClient`, against servers on loopback."""

import asyncio
import ssl
import subprocess
import sys

import pytest
from aiohttp import web

import caulk
from caulk.kube.certificates import Authority
from caulk.managed import http
from caulk.managed.http import HttpClient
from caulk.sandbox.loopback import free_port
from tests.argocd.front import serving


async def echo(request):
    said = f"{request.method} {request.raw_path} {request.headers['Accept']} {await request.text()}"
    return web.Response(status=307, text=said, headers={"Location": "/elsewhere"})


async def test_a_request_goes_as_given_and_past_any_proxy(monkeypatch):
    monkeypatch.setattr("caulk.kube.http.proxies._exempt", lambda *_: False)  # as loopback is
    monkeypatch.setenv("HTTP_PROXY", f"127.0.0.1:{free_port()}")
    async with (
        serving(echo) as address,
        HttpClient(f"http://{address}/root/", headers={"accept": "a/b"}) as client,
    ):
        reply = await client.request("PUT", "/a%2Fb?c=%2B", b"body")
    assert reply == (307, "text/plain", b"PUT /root/a%2Fb?c=%2B a/b body")
    with pytest.raises(caulk.UsageError, match="not open"):
        await client.request("GET", "/")


async def test_eight_connections_serve_any_number_of_requests():
    transports = set()

    async def note(request):
        transports.add(request.transport)
        return web.Response()

    async with serving(note) as address, HttpClient(f"http://{address}") as client:
        await asyncio.gather(*(client.request("GET", "/") for _ in range(50)))
    assert len(transports) == 8


@pytest.mark.parametrize(("method", "times"), [("GET", 2), ("PUT", 2), ("POST", 1), ("DELETE", 1)])
async def test_only_what_is_harmless_to_repeat_is_sent_again(method, times):
    seen = []

    async def hang_up(request):
        seen.append(request.method)
        request.transport.abort()
        return web.Response()

    async with serving(hang_up) as address, HttpClient(f"http://{address}") as client:
        with pytest.raises(caulk.Unreachable, match=f"{address}: the connection broke"):
            await client.request(method, "/")
    assert seen == [method] * times


async def test_a_reply_may_have_32_mib():
    async def fill(request):
        return web.Response(body=bytes(32 * 1024 * 1024 + int(request.query["more"])))

    async with serving(fill) as address, HttpClient(f"http://{address}") as client:
        assert (await client.request("GET", "/?more=0")).status == 200
        with pytest.raises(caulk.Unreachable, match="over the limit of 32 MiB"):
            await client.request("GET", "/?more=1")


async def test_a_private_authority_is_trusted_through_ssl_cert_file(monkeypatch, tmp_path, request):
    async def status(**options):
        http._context.cache_clear()
        async with HttpClient(f"https://{address}", **options) as client:
            return (await client.request("GET", "/")).status

    request.addfinalizer(http._context.cache_clear)
    authority, context = Authority(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.server("127.0.0.1").load_into(context)
    async with serving(echo, context) as address:
        with pytest.raises(caulk.Unreachable, match="not trusted") as caught:
            await status()
        assert isinstance(caught.value.__cause__, ssl.SSLCertVerificationError)
        assert await status(verify=False) == 307
        (file := tmp_path / "ca.crt").write_bytes(authority.certificate)
        monkeypatch.setenv("SSL_CERT_FILE", str(file))
        assert await status() == 307


def test_the_argo_cd_provider_loads_no_library_that_it_can_do_without():
    script = (
        "import sys, caulk.cli.main, caulk.cli.argocd, caulk.runtime.serving.metrics.server;"
        "caulk.managed.http.HttpClient('http://argocd-server.argocd:8080'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "caulk.argocd.api" in loaded
    assert {"aiohttp", "prometheus_client", "tempfile", "yaml", "yarl"}.isdisjoint(loaded)
