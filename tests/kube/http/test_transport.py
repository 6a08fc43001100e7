"""Requests, against servers that misbehave in ways that a real one cannot be made to."""

import asyncio
import gc
import socket
import weakref
from contextvars import ContextVar

import pytest

from caulk.kube.certificates import Authority
from caulk.kube.errors import ApiError, Throttled, Unauthorized, Unreachable, UsageError
from caulk.kube.http.retries import pause_after_break, pause_asked_for
from caulk.kube.http.server_warnings import ServerWarnings
from caulk.kube.http.transport import Reply, TransportStatistics
from caulk.kube.login.config import Config, Impersonation
from caulk.testing import eventually
from tests.kube.peers import (
    CHUNKED,
    chunk,
    cut_after,
    listening,
    opened,
    refusing_port,
    reply,
    scripted,
    serving_as,
    silence,
    until,
)

BUSY = reply(429, b"busy", "Retry-After: 0")
WRITES = ["POST", "PUT", "PATCH", "DELETE"]


class Deposed(Exception):
    pass


async def test_a_request_goes_under_the_servers_path_with_its_query_encoded():
    answer = reply(201, b"made", "Content-Type: a/b;v=2", 'ETag: "e"')
    async with scripted(answer) as peer, opened(Config(server=f"{peer.url}/k8s/c-1/")) as transport:
        got = await transport.request(
            "PATCH", "/api/a%2Fb", query={"s": "a in (b,c)&é+"}, body=b"{}", content_type="x/y"
        )
    (sent,) = peer.requests
    assert got == Reply(201, b"made", "a/b;v=2", '"e"')
    assert sent.target == "/k8s/c-1/api/a%2Fb?s=a+in+%28b%2Cc%29%26%C3%A9%2B"
    assert sent.body == b"{}"
    assert dict(sent.headers) == {
        "Host": f"127.0.0.1:{peer.port}",
        "User-Agent": "test",
        "Accept": "application/json",
        "Accept-Encoding": "identity",
        "Content-Type": "x/y",
        "Content-Length": "2",
    }


async def test_plain_http_is_sent_no_credentials_or_cookies(tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login a password b")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    async with scripted(reply(200, b"", "Set-Cookie: a=b")) as peer:
        config = Config(server=peer.url, token="secret", impersonation=Impersonation(user="ann"))
        async with opened(config) as transport:
            await transport.request("GET", "/")
            await transport.request("GET", "/")
    assert not {"Authorization", "Cookie"} & set(peer.requests[1].headers)
    assert peer.requests[1].headers["Impersonate-User"] == "ann"


async def test_a_redirect_is_an_error():
    async with (
        scripted(reply(307, b"", "Location: /elsewhere")) as peer,
        opened(Config(server=peer.url)) as transport,
    ):
        with pytest.raises(ApiError, match=r"redirects.*307"):
            await transport.request("GET", "/")
    assert len(peer.requests) == 1


async def test_any_verb_is_repeated_when_the_server_asks():
    seen = []
    async with (
        scripted(BUSY, reply(503, b"", "Retry-After: 0"), reply(201)) as peer,
        opened(Config(server=peer.url)) as transport,
    ):
        transport.on_reply = lambda *attempt: seen.append(attempt)
        await transport.request("POST", "/", body=b"x")
        assert transport.statistics() == TransportStatistics(connections=1, watches=0, requests=3)
    assert seen == [("POST", 429), ("POST", 503), ("POST", 201)]
    assert [request.body for request in peer.requests] == [b"x"] * 3


@pytest.mark.parametrize(
    ("answer", "error", "attempts"),
    [(BUSY, Throttled, 3), (reply(500), ApiError, 1), (reply(401), Unauthorized, 1)],
)
async def test_retries_end(answer, error, attempts):
    async with scripted(answer) as peer, opened(Config(server=peer.url), retries=2) as transport:
        with pytest.raises(error):
            await transport.request("GET", "/")
    assert len(peer.requests) == attempts


@pytest.mark.parametrize(
    ("status", "header", "pause"),
    [(429, "2", 2), (504, "86400", 30), (429, "-1", 0), (429, "soon", None), (403, "1", None)],
)
def test_a_pause_that_is_asked_for_is_bounded(status, header, pause):
    assert pause_asked_for(status, header) == pause


def test_ten_pauses_after_breaks_take_under_two_seconds():
    assert 0.5 < sum(map(pause_after_break, range(10))) < 2


@pytest.mark.parametrize("method", WRITES)
async def test_a_write_that_may_have_landed_is_not_repeated(method):
    async with (
        scripted(reply(), cut_after(), reply()) as peer,
        opened(Config(server=peer.url)) as transport,
    ):
        await transport.request("GET", "/")
        with pytest.raises(Unreachable, match="the connection broke"):
            await transport.request(method, "/", body=b"x")
    assert [request.method for request in peer.requests] == ["GET", method]


@pytest.mark.parametrize(("method", "repeatable"), [("GET", False), ("PATCH", True)])
async def test_reads_and_repeatable_writes_outlast_broken_connections(method, repeatable):
    seen = []
    async with (
        scripted(cut_after(), cut_after(reply(200, b"whole")[:-2]), reply(200, b"whole")) as peer,
        opened(Config(server=peer.url)) as transport,
    ):
        transport.on_reply = lambda _, status: seen.append(status)
        assert (await transport.request(method, "/", repeatable=repeatable)).body == b"whole"
    assert seen == [None, None, 200]


async def test_a_write_that_never_left_is_tried_again():
    with refusing_port() as port:
        async with opened(Config(server=f"http://127.0.0.1:{port}"), retries=2) as transport:
            with pytest.raises(Unreachable, match=f"127.0.0.1:{port}: connection refused$"):
                await transport.request("POST", "/")
            assert transport.statistics().requests == 3


async def test_a_write_avoids_an_idle_connection_that_the_server_closed():
    async with (
        scripted(cut_after(reply()), reply(201)) as peer,
        opened(Config(server=peer.url)) as transport,
    ):
        await transport.request("GET", "/")
        await until(lambda: transport.statistics().connections == 0)
        assert (await transport.request("POST", "/")).status == 201


@pytest.mark.parametrize(
    ("answer", "limits", "cause"),
    [
        (silence, {"request_timeout": 0.05}, "timed out after 0.05 s"),
        (CHUNKED + chunk(b"part"), {"request_timeout": 0.05}, "timed out after 0.05 s"),
        (
            reply(200, b"x" * 102)[:-1],
            {"max_reply": 100},
            "the reply is over the limit of 100 bytes",
        ),
        (
            CHUNKED + chunk(b"x" * 101),
            {"max_reply": 100},
            "the reply is over the limit of 100 bytes",
        ),
        (b"SSH-2.0-OpenSSH\r\n\r\n", {}, "its reply is not HTTP"),
        (b"HTTP/1.1 200 OK\r\nX: " + b"x" * 3_000_000, {}, "the reply's head is over the limit"),
        (CHUNKED + b"0\r\nX: " + b"x" * 3_000_000, {}, "the reply's head is over the limit"),
    ],
    ids=[
        "no headers",
        "no end",
        "large",
        "endless",
        "garbage",
        "endless header",
        "endless trailer",
    ],
)
async def test_no_whole_answer_is_explained_and_costs_the_connection(answer, limits, cause):
    async with scripted(answer) as peer, opened(Config(server=peer.url), **limits) as transport:
        with pytest.raises(Unreachable, match=f"no answer from {peer.url}: {cause}"):
            await transport.request("GET", "/")
        assert transport.statistics().requests == 1
        await until(lambda: transport.statistics().connections == 0)


@pytest.mark.parametrize(
    ("method", "answer", "body"),
    [
        ("GET", cut_after(b"HTTP/1.0 200 OK\r\n\r\nto the end"), b"to the end"),
        ("GET", b"HTTP/1.1 100 Continue\r\n\r\n" + reply(200, b"final"), b"final"),
        ("GET", b"HTTP/1.1 204 No Content\r\n\r\n", b""),
        ("GET", reply(200, b"first") + reply(200, b"unasked"), b"first"),
        ("GET", reply(200, b"last", "Connection: close"), b"last"),
        ("HEAD", b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\n", b""),
    ],
    ids=["unframed", "interim", "empty", "surplus", "closing", "head"],
)
async def test_one_reply_is_never_taken_for_the_next(method, answer, body):
    async with (
        scripted(answer, reply(200, b"next")) as peer,
        opened(Config(server=peer.url), retries=0) as transport,
    ):
        assert (await transport.request(method, "/")).body == body
        assert (await transport.request("GET", "/")).body == b"next"


async def test_a_callers_text_cannot_end_a_line():
    async with scripted(reply()) as peer, opened(Config(server=peer.url)) as transport:
        await transport.request("GET", "/a b\r\nX: é", query={"q\n": "\r\n"})
        with pytest.raises(UsageError, match="control character"):
            await transport.request("POST", "/", body=b"", content_type="a\r\nX: y")
        with pytest.raises(UsageError, match="not an HTTP method"):
            await transport.request("GET / HTTP/1.1\r\n", "/")
    assert [each.target for each in peer.requests] == ["/a%20b%0D%0AX:%20%C3%A9?q%0A=%0D%0A"]


async def test_an_idle_connection_is_closed(monkeypatch):
    monkeypatch.setattr("caulk.kube.http.connections.IDLE_SECONDS", 0.01)
    async with scripted(reply()) as peer, opened(Config(server=peer.url)) as transport:
        for count in (1, 2):
            await transport.request("GET", "/")
            await until(lambda count=count: peer.hung_up == count)


async def test_a_handshake_that_never_ends_times_out():
    async with (
        listening(silence) as port,
        opened(
            Config(server=f"https://127.0.0.1:{port}", insecure_skip_tls_verify=True),
            connect_timeout=0.05,
        ) as transport,
    ):
        with pytest.raises(Unreachable, match=r"timed out after 0\.05 s while connecting"):
            await transport.request("GET", "/")


async def test_an_unknown_name_is_explained(monkeypatch):
    async def not_found(*args, **kwargs):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(asyncio.get_running_loop(), "getaddrinfo", not_found)
    async with opened(Config(server="http://cluster.invalid")) as transport:
        with pytest.raises(Unreachable, match=r"cluster\.invalid: name not found"):
            await transport.request("GET", "/")


async def test_the_fence_is_asked_before_each_attempt_at_a_fenced_write():
    async with scripted(BUSY, reply()) as peer, opened(Config(server=peer.url)) as transport:

        def lead_until_first_reply():
            if peer.requests:
                raise Deposed

        transport.before_write = lead_until_first_reply
        with pytest.raises(Deposed):
            await transport.request("POST", "/child")
        await transport.request("GET", "/read")
        await transport.request("PUT", "/lease", fenced=False)
    assert [request.target for request in peer.requests] == ["/child", "/read", "/lease"]


async def test_the_fence_is_asked_after_the_handshake():
    authority = Authority()
    tls = serving_as(authority.server("127.0.0.1"))
    shaken = []
    tls.sni_callback = lambda *_: shaken.append(True)

    def lead_until_handshake():
        if shaken:
            raise Deposed

    async with (
        scripted(reply(), tls=tls) as peer,
        opened(Config(server=peer.url, certificate_authority=authority.certificate)) as transport,
    ):
        transport.before_write = lead_until_handshake
        with pytest.raises(Deposed):
            await transport.request("DELETE", "/")
    assert peer.requests == []


async def test_requests_share_a_bounded_pool():
    async with scripted(reply()) as peer, opened(Config(server=peer.url), connections=3) as shared:
        await asyncio.gather(*(shared.request("GET", "/") for _ in range(30)))
    assert (peer.connections, len(peer.requests)) == (3, 30)


@pytest.mark.parametrize("answer", [silence, CHUNKED], ids=["before headers", "in the body"])
async def test_closing_ends_running_and_waiting_requests_and_refuses_more(answer):
    async with scripted(answer) as peer, opened(Config(server=peer.url), connections=1) as shared:
        running, waiting = (asyncio.create_task(shared.request("GET", "/")) for _ in range(2))
        await until(lambda: peer.requests)
        await shared.close()
        with pytest.raises(Unreachable, match="the client was closed"):
            await asyncio.wait_for(running, 10)
        with pytest.raises(UsageError, match="not open"):
            await waiting
        with pytest.raises(UsageError, match="only once"):
            await shared.open()


async def test_closing_ends_a_handshake():
    async with (
        listening(silence) as port,
        opened(Config(server=f"https://127.0.0.1:{port}", insecure_skip_tls_verify=True)) as shared,
    ):
        request = asyncio.create_task(shared.request("GET", "/"))
        await until(lambda: shared.statistics().connections)
        await shared.close()
        with pytest.raises(Unreachable, match="the client was closed"):
            await request


async def test_cancelling_at_any_moment_strands_no_connection():
    async with scripted(silence) as peer, opened(Config(server=peer.url)) as transport:
        for steps in range(25):
            request = asyncio.create_task(transport.request("PUT", "/", body=b"x"))
            for _ in range(steps):
                await asyncio.sleep(0)
            request.cancel()
            with pytest.raises(asyncio.CancelledError):
                await request
        sent = len(peer.requests)
        request = asyncio.create_task(transport.request("PUT", "/", body=b"x"))
        await eventually(lambda: len(peer.requests) > sent)
        request.cancel()
        with pytest.raises(asyncio.CancelledError):
            await request
        await until(lambda: transport.statistics().connections == 0)
        await until(lambda: peer.hung_up == peer.connections)


async def test_a_pooled_connection_keeps_nothing_of_its_first_caller():
    class Pass:
        pass

    current = ContextVar("current")

    async def call(transport):
        current.set(Pass())
        await transport.request("PUT", "/", body=b"x")
        return weakref.ref(current.get())

    async with (
        scripted(reply()) as peer,
        opened(Config(server=peer.url), request_timeout=5) as transport,
    ):
        caller = await asyncio.create_task(call(transport))
        await until(lambda: gc.collect() >= 0 and caller() is None)
        assert transport.statistics().connections == 1


async def test_a_closed_transport_is_forgotten():
    async with scripted(reply()) as peer:
        async with opened(Config(server=peer.url)) as transport:
            await transport.request("GET", "/")
        gone = weakref.ref(transport)
        del transport
        assert gone() is None


def test_warnings_are_logged_once_in_bounded_memory(caplog):
    warnings = ServerWarnings()
    for number in range(1000):
        warnings.note(f'299 - "often \\"x\\"", 299 - "rare {number}", 110 - "a cache is stale"')
    warnings.note('299 - "rare 0"')
    assert caplog.messages.count('The API server warns: often "x"') == 1
    assert caplog.messages.count("The API server warns: rare 0") == 2
    assert len(caplog.messages) == 1002
