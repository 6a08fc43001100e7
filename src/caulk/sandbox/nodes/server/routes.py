"""Accepting the API server's connections, and handing each request to what answers it."""

import asyncio
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress

import h11

from caulk.sandbox.nodes.pods import Pods
from caulk.sandbox.nodes.server.commands import PodCommands
from caulk.sandbox.nodes.server.containers import find_pod
from caulk.sandbox.nodes.server.exchange import HttpExchange, Refusal
from caulk.sandbox.nodes.server.logs import serve_logs
from caulk.sandbox.nodes.server.port_forward import serve_port_forward


@asynccontextmanager
async def serving(
    pods: Pods, commands: PodCommands, tls: ssl.SSLContext, listener: socket.socket
) -> AsyncIterator[None]:
    """Serves during the block. `tls` must demand the API server's client certificate."""
    tasks: set[asyncio.Task[None]] = set()

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError, h11.RemoteProtocolError):
            exchange = await HttpExchange.receive(reader, writer)
            try:
                await _route(exchange, pods, commands)
            except Refusal as refusal:
                await exchange.reply(refusal.status, str(refusal).encode())

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        tasks.add(task := asyncio.create_task(answer(reader, writer)))
        task.add_done_callback(tasks.discard)

    with closing(await asyncio.start_server(accept, sock=listener, ssl=tls)):
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


async def _route(exchange: HttpExchange, pods: Pods, commands: PodCommands) -> None:
    match exchange.url.parts[1:]:
        case ["containerLogs", namespace, name, container]:
            await serve_logs(exchange, pods, find_pod(pods, namespace, name), container)
        case ["exec", namespace, name, container]:
            await commands.serve(exchange, find_pod(pods, namespace, name), container)
        case ["portForward", namespace, name]:
            await serve_port_forward(exchange, pods, find_pod(pods, namespace, name))
        case _:
            raise Refusal(404, "a simulated kubelet serves only logs, exec and port-forward")
