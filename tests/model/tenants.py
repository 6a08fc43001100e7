"""The operator under test. ``caulk run`` runs this file, once for each shard.

A Tenant's spec names the children that it wants, and those of them that are to be retained.
"""

import asyncio
import os
import secrets
import signal
import sys
import time
from contextlib import suppress
from unittest import mock

import caulk
import caulk.fleet
from caulk.runtime.guards import guards
from tests.model.roles import ROLES, RUN_LABEL

HOLD = "model.caulk.dev/hold"
"""While a Tenant has this annotation, its `finalize` waits."""
SLOW = "model.caulk.dev/slow"
"""While it has this one, each pass leaves a thread running."""
OVERLAP = "A pass began while the last one's thread was still running"

ConfigMap = caulk.Kind("v1", "ConfigMap")
Secret = caulk.Kind("v1", "Secret")
ClusterRole = caulk.Kind("rbac.authorization.k8s.io/v1", "ClusterRole")


class TenantSpec(caulk.Model):
    text: str
    children: list[str]
    retain: list[str]
    adopt: bool


class TenantStatus(caulk.Model):
    conditions: list[caulk.Condition] = []
    observed_generation: int = 0


class Tenant(caulk.Resource, api="model.caulk.dev/v1", define=True):
    spec: TenantSpec
    status: TenantStatus


# The guards look every 15 s, and each of the test's rounds would wait for two looks. Only a shard
# is changed, since pytest imports this file too and runs every other test in the same process.
if "MODEL_RUN" in os.environ:
    mock.patch.object(guards, "CHECK_INTERVAL", 0.25).start()

# Runs share control planes, so each has an operator of another name.
RUN = os.environ.get("MODEL_RUN", "tenants")

app = caulk.Operator(RUN)
tenants = app.controller(Tenant, owns=[ConfigMap, Secret, ClusterRole], backoff=(0.005, 0.5))
fleet = caulk.fleet.Fleet(app, caulk.fleet.Secrets(labels={RUN_LABEL: RUN, "role": "cluster"}))
remote = fleet.attach(tenants, owns=[ConfigMap])

in_thread: set[str] = set()
"""The UIDs of the Tenants for which a thread is running."""


@tenants.reconcile
async def reconcile(tenant: Tenant, ctx: caulk.Context) -> None:
    name, spec = tenant.metadata.name, tenant.spec
    check_for_overlap(tenant, ctx)
    for role in (ROLES[each] for each in spec.children):
        there = await remote(ctx, role.place) if role.remote else ctx
        child = role.build(
            RUN,
            name,
            f"{name}-{role.name}" if role.fixed_name else ctx.name(role.name),
            secrets.token_hex(8) if role.once else spec.text,
        )
        put = there.create if role.once else there.apply
        await put(child, adopt=spec.adopt or role.fixed_name, retain=role.name in spec.retain)
    await ctx.prune(ConfigMap, Secret, ClusterRole)
    await remote.prune(ctx)
    if SLOW in tenant.metadata.annotations:
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.to_thread(block, tenant.metadata.uid), 0.01)


@tenants.finalize
async def finalize(tenant: Tenant, ctx: caulk.Context) -> None:
    check_for_overlap(tenant, ctx)
    if HOLD in tenant.metadata.annotations:
        raise caulk.Wait("the user holds it")


def block(uid: str) -> None:
    in_thread.add(uid)
    time.sleep(0.3)
    in_thread.discard(uid)


def check_for_overlap(tenant: Tenant, ctx: caulk.Context) -> None:
    if tenant.metadata.uid in in_thread:
        ctx.log.error(OVERLAP)


@app.service
async def answer_the_test() -> None:
    """Repeats each line of standard input once the operator is quiet. It ends with the test."""
    lines = asyncio.StreamReader()
    pipe, _ = await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(lines), sys.stdin
    )
    try:
        async for line in lines:
            await app.quiet(timeout=None)
            print(line.decode(), end="", flush=True)
        signal.raise_signal(signal.SIGTERM)
    finally:
        pipe.close()
