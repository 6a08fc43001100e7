"""The process that stands in for every node's kubelet. Its one argument is its configuration."""

import asyncio
import logging
import socket
import ssl
import sys
from pathlib import Path

from aiohttp import web

from caulk.kube import loop
from caulk.kube.client import Client
from caulk.sandbox.loopback import HOST
from caulk.sandbox.nodes.config import KubeletConfig
from caulk.sandbox.nodes.pods import Pods
from caulk.sandbox.nodes.references import PodReferences
from caulk.sandbox.nodes.scheduling import SchedulingRetries
from caulk.sandbox.nodes.server import PodCommands, serving
from caulk.sandbox.nodes.services import LoadBalancers, admit_endpoints
from caulk.sandbox.nodes.settling.survey import Surveyor
from caulk.sandbox.nodes.storage import Storage

_LARGEST_REVIEW = 16 * 1024 * 1024


async def _main(path: Path) -> None:
    config = KubeletConfig.read(path)
    tls = _tls(config)
    tls.load_verify_locations(config.authority)
    tls.verify_mode = ssl.CERT_REQUIRED
    listener = socket.create_server((HOST, config.port))
    async with Client(config.kubeconfig, field_manager="kubelet") as client:
        storage = Storage(client)
        references = PodReferences(client, storage.claims)
        pods = Pods(client, references, config.rules)
        commands = PodCommands(pods)
        control = web.AppRunner(
            _control(path, config.secret, client, pods, commands), access_log=None
        )
        await control.setup()
        await web.TCPSite(control, HOST, config.control_port, ssl_context=_tls(config)).start()
        async with serving(pods, commands, tls, listener):
            await asyncio.gather(
                pods.run(),
                references.run(),
                storage.run(),
                LoadBalancers(client).run(),
                SchedulingRetries(client, storage.claims).run(),
            )


def _tls(config: KubeletConfig) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(config.certificate, config.key)
    return context


def _control(
    path: Path, secret: str, client: Client, pods: Pods, commands: PodCommands
) -> web.Application:
    """What the control plane's owner asks of the kubelet, and the webhook for endpoints."""
    surveyor = Surveyor(client, pods)

    async def reload(_: web.Request) -> web.Response:
        pods.follow(KubeletConfig.read(path).rules)
        return web.json_response({})

    async def settling(request: web.Request) -> web.Response:
        return web.json_response(await surveyor.survey(await request.json()))

    async def endpoints(request: web.Request) -> web.Response:
        return web.json_response(admit_endpoints(await request.json()))

    async def executed(_: web.Request) -> web.Response:
        return web.json_response(body=commands.executed())

    async def forget(_: web.Request) -> web.Response:
        commands.forget()
        return web.json_response({})

    async def health(_: web.Request) -> web.Response:
        return web.json_response({})

    app = web.Application(client_max_size=_LARGEST_REVIEW)
    app.router.add_get(f"/{secret}/health", health)
    app.router.add_post(f"/{secret}/reload", reload)
    app.router.add_post(f"/{secret}/survey", settling)
    app.router.add_post(f"/{secret}/endpoints", endpoints)
    app.router.add_post(f"/{secret}/commands", executed)
    app.router.add_post(f"/{secret}/forget-commands", forget)
    return app


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    loop.run(_main(Path(sys.argv[1])))
