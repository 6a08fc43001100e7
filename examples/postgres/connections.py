"""Connections to primaries, which all passes share.

psycopg blocks, so the pool's function is written without `async`, and caulk runs it in a thread.
"""

from collections.abc import Iterator

import psycopg
from psycopg.rows import TupleRow

import caulk

from . import workload
from .kinds import Pod, Secret, Server
from .program import app

Connection = psycopg.Connection[TupleRow]


def reset(connection: Connection) -> None:
    """Leaves nothing of one object's session for the next."""
    connection.rollback()
    connection.execute("discard all")


# Passes come in bursts. With the default of five minutes, each deleted Server would leave an idle
# connection and its thread behind for that long.
@app.pool(limit=20, idle=3, reset=reset, check=lambda connection: connection.execute("select"))
def superuser(host: str, port: int, password: str) -> Iterator[Connection]:
    # Nothing can cancel a thread, so every wait needs a limit of its own.
    with psycopg.connect(
        host=host,
        port=port,
        user="postgres",
        password=password,
        dbname="postgres",
        autocommit=True,
        prepare_threshold=None,
        connect_timeout=10,
        keepalives_idle=30,
        tcp_user_timeout=60_000,
        options="-c statement_timeout=60s",
    ) as connection:
        yield connection


def host_of(server: Server) -> str:
    return app.config.host.format(name=server.metadata.name, namespace=server.metadata.namespace)


async def ready_server(ctx: caulk.Context, name: str) -> Server:
    if (server := await ctx.get(Server, name)) is None:
        raise caulk.Wait(f"there is no Server {name}")
    ctx.require_ready(server)
    return server


async def connect(ctx: caulk.Context, server: Server) -> Connection:
    """Borrows a connection to the primary until the pass ends."""
    if (secret := await ctx.get(Secret, workload.superuser_secret(server))) is None:
        raise caulk.Wait(f"there is no Secret {workload.superuser_secret(server)}")
    host, port = host_of(server), app.config.port
    if app.config.port_forward:
        if (primary := await ctx.get(Pod, f"{server.metadata.name}-0")) is None:
            raise caulk.Wait(f"Server {server.metadata.name} has no primary")
        host, port = "127.0.0.1", await ctx.port_forward(primary, workload.PORT)
    return await ctx.use(superuser, host, port, secret.data["password"].decode())


async def connect_to_clean_up(ctx: caulk.Context, name: str) -> Connection | None:
    """Returns `None` if the Server has gone, which must not keep an object from being deleted."""
    server = await ctx.get(Server, name, live=True)
    if server is None or server.metadata.deletion_timestamp:
        ctx.event("ServerGone", f"Server {name} has gone, so nothing was removed from its volumes")
        return None
    ctx.require_ready(server)
    return await connect(ctx, server)
