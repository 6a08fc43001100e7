import asyncio
import socket
import ssl
from contextlib import suppress

import uvloop

from caulk.kube import loop
from caulk.kube.certificates import Authority


async def cancel_connecting_at_every_turn():
    authority = Authority("test")
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.server("localhost").load_into(serving)
    for turns in range(1, 6):
        near, far = socket.socketpair()
        far.setblocking(False)
        with near, serving.wrap_socket(far, True, do_handshake_on_connect=False) as server:
            connecting = asyncio.create_task(
                asyncio.get_running_loop().create_connection(
                    asyncio.Protocol, sock=near, ssl=authority.trust(), server_hostname="localhost"
                )
            )
            for _ in range(turns):
                await asyncio.sleep(0)
                with suppress(ssl.SSLWantReadError):
                    server.do_handshake()
            connecting.cancel()
            with suppress(asyncio.CancelledError):
                transport, _ = await connecting
                transport.abort()
            await asyncio.sleep(0)


def test_connecting_can_be_cancelled_at_any_moment_without_a_traceback(caplog):
    uvloop.run(cancel_connecting_at_every_turn())
    assert "Fatal error on SSL protocol" in caplog.text, "uvloop no longer needs the exception"
    caplog.clear()

    loop.run(cancel_connecting_at_every_turn())
    assert caplog.text == ""


def test_other_errors_in_callbacks_are_logged(caplog):
    def fail():
        raise RuntimeError("the handler is closed")

    async def main():
        asyncio.get_running_loop().call_soon(fail)
        await asyncio.sleep(0)
        return "result"

    assert loop.run(main()) == "result"
    assert "RuntimeError: the handler is closed" in caplog.text
