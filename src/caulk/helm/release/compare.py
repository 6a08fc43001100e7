"""Decides whether a release needs an upgrade, by rendering its chart again.

This is for a release that we did not make, or made before the cluster's capabilities changed.
"""

from typing import Any

import msgspec

from caulk.formats.merge_patch import same
from caulk.helm.marks import unmark
from caulk.helm.process.commands import Commands
from caulk.helm.release.record import StoredRevision
from caulk.helm.release.scope import ReleaseScope
from caulk.kube.codec import Json


class _Rendered(msgspec.Struct):
    manifest: str = ""


async def differs(
    scope: ReleaseScope, commands: Commands, stored: StoredRevision, values: Json, *, lookups: bool
) -> bool:
    """Whether the chart now renders other objects than the stored revision has.

    A field that differs between two renderings is random, and is ignored. So is one that depends on
    ``lookup``, unless `lookups` is set: a chart that keeps a random password that way has the
    checksum of another password in its first revision.
    """

    async def render(looking: bool) -> Json:
        rendered = msgspec.json.decode(
            await commands.dry_run(values, lookups=looking), type=_Rendered
        )
        return await _objects(scope, rendered.manifest)

    old, first = await _objects(scope, stored.manifest), await render(True)
    if same(old, first):
        return False
    return not (same(stored.config or {}, values) and _agree(old, first, await render(lookups)))


async def _objects(scope: ReleaseScope, text: str) -> Json:
    found = {}
    async for kind, key, body in scope.place(await scope.read(text)):
        unmark(body)
        found[f"{kind} {key}"] = body
    return found


def _agree(old: Any, first: Any, second: Any) -> bool:
    all_three = (old, first, second)
    if all(isinstance(each, dict) for each in all_three):
        return all(_agree(*(each.get(key) for each in all_three)) for key in old | first)
    if all(isinstance(each, list) for each in all_three) and len({*map(len, all_three)}) == 1:
        return all(map(_agree, old, first, second))
    return same(old, first) or (old is not None and not same(first, second))
