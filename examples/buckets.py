"""A Bucket lives in a storage service outside Kubernetes: a pool, a Secret and finalizers.

caulk run examples/buckets.py --sandbox --apply examples/buckets.yaml

The service takes PUT and DELETE at /buckets/NAME. tests/examples/test_buckets.py has a small one.
"""

from collections.abc import AsyncIterator
from typing import Annotated

import aiohttp

import caulk

ACCOUNT = "example.com/storage-account"


class Secret(caulk.Resource, api="v1"):
    """A view. Declared as `bytes`, the values arrive decoded from base64."""

    data: dict[str, bytes] = {}


class BucketSpec(caulk.Model):
    account: Annotated[str, caulk.Rule("self == oldSelf", message="cannot be changed")]
    """The name of a Secret that is labelled as an account, with a `url` and a `token`."""
    quota: Annotated[int, caulk.Meta(ge=1), caulk.Column("Quota")] = 1
    """In gigabytes."""


class BucketStatus(caulk.Model):
    url: Annotated[str, caulk.Column("URL")] = ""
    """Where the bucket is."""


class Bucket(caulk.Resource, api="example.com/v1", define=True):
    """A bucket in the storage service, which is deleted with this object."""

    spec: BucketSpec
    status: BucketStatus


app = caulk.Operator("buckets")
# No watch tells of changes in the service, so `every` repairs them.
buckets = app.controller(Bucket, reads=[Secret], every=600)
by_account = caulk.Watch(Bucket, indexes={"account": lambda bucket: bucket.spec.account})
accounts = app.controller(Secret, labels=ACCOUNT, watches=[by_account])


@app.pool(idle=300, limit=20, shared=True)
async def storage(url: str, token: str) -> AsyncIterator[aiohttp.ClientSession]:
    """One session for each account, however many buckets it has."""
    headers = {"Authorization": f"Bearer {token}"}
    async with aiohttp.ClientSession(url, headers=headers) as session:
        yield session


@buckets.reconcile
async def reconcile(bucket: Bucket, ctx: caulk.Context) -> None:
    session = await connect(bucket, ctx)
    async with session.put(f"/buckets/{ctx.name()}", json={"quota": bucket.spec.quota}) as reply:
        reply.raise_for_status()
        bucket.status.url = str(reply.url)


@buckets.finalize
async def finalize(bucket: Bucket, ctx: caulk.Context) -> None:
    session = await connect(bucket, ctx)
    async with session.delete(f"/buckets/{ctx.name()}") as reply:
        if reply.status != 404:  # an earlier pass may have got this far
            reply.raise_for_status()


@accounts.finalize
async def outlast_buckets(secret: Secret, ctx: caulk.Context) -> None:
    """A namespace's objects are deleted in no set order, and a bucket needs its account to go."""
    if users := await ctx.list(Bucket, index=("account", secret.metadata.name)):
        raise caulk.Wait(f"the Bucket {users.names[0]} still uses it")


async def connect(bucket: Bucket, ctx: caulk.Context) -> aiohttp.ClientSession:
    secret = await ctx.get(Secret, bucket.spec.account)  # a change to it wakes this bucket
    if secret is None or not {"url", "token"} <= secret.data.keys():
        raise caulk.Wait(f"there is no Secret {bucket.spec.account} with a url and a token")
    if ACCOUNT not in secret.metadata.labels:
        raise caulk.Wait(f"the Secret {bucket.spec.account} lacks the label {ACCOUNT}")
    url, token = (secret.data[key].decode().strip() for key in ("url", "token"))
    return await ctx.use(storage, url, token)
