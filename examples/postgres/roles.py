"""A LoginRole becomes a role, and a Secret with which to log in as it.

The Secret is written first, and every pass gives the role the password that is in it. So wherever a
rotation is interrupted, the next pass completes it, and no password is ever known to nobody.
"""

import asyncio
import secrets
from contextlib import suppress
from datetime import UTC, datetime

import caulk

from . import catalog, connections
from .kinds import LoginRole, Pod, Secret, Server
from .program import app

ISSUED = "postgres.example.com/password-issued"
VERSION = "postgres.example.com/password-version"

# No watch tells of changes in PostgreSQL, so `every` repairs them.
controller = app.controller(
    LoginRole, owns=[Secret], reads=[Pod, Server], pods=["port_forward"], every=600
)


@controller.reconcile
async def reconcile(role: LoginRole, ctx: caulk.Context) -> None:
    server = await connections.ready_server(ctx, role.spec.server)
    # Connecting comes first, so that no password is published which cannot be set at once.
    db = await connections.connect(ctx, server)
    entry, name = catalog.Entry.of(role), f"{role.metadata.name}-login"

    now, lifetime = datetime.now(UTC), app.config.password_lifetime
    password, issued = current_password(role, await ctx.get(Secret, name), now)
    login = {
        "host": connections.host_of(server),
        "port": str(app.config.port),
        "username": entry.name,
        "password": password,
    }
    notes = {ISSUED: issued.isoformat(), VERSION: str(role.spec.password_version)}
    await ctx.apply(
        Secret(
            metadata=caulk.ObjectMeta(name=name, annotations=notes),
            data={key: value.encode() for key, value in login.items()},
        )
    )
    await asyncio.to_thread(catalog.ensure_role, db, entry, password)

    role.status.secret = name
    ctx.again((issued + lifetime - now).total_seconds())


def current_password(role: LoginRole, secret: Secret | None, now: datetime) -> tuple[str, datetime]:
    """Returns the Secret's password and when it was issued, or a new one if that is due."""
    notes = secret.metadata.annotations if secret else {}
    if secret and notes.get(VERSION) == str(role.spec.password_version):
        with suppress(KeyError, ValueError):  # A Secret that has been damaged is renewed too.
            issued = datetime.fromisoformat(notes[ISSUED]).astimezone(UTC)
            if now < issued + app.config.password_lifetime:
                return secret.data["password"].decode(), issued
    return secrets.token_urlsafe(), now


@controller.finalize
async def finalize(role: LoginRole, ctx: caulk.Context) -> None:
    db = await connections.connect_to_clean_up(ctx, role.spec.server)
    if db and not await asyncio.to_thread(catalog.drop_role, db, catalog.Entry.of(role)):
        ctx.event("RoleKept", "The role still owns data, so it stays, and can no longer log in")
