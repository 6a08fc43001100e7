"""What Helm would do to a release's objects, for ``--dry-run``.

Helm only renders the chart. Each object is then written as a pass would write it, which in a dry
run stores nothing.
"""

from typing import NoReturn

import msgspec

from caulk.formats.merge_patch import difference, merged
from caulk.helm.marks import is_kept
from caulk.helm.process.commands import Commands
from caulk.helm.release.record import ChartHook
from caulk.helm.release.scope import ManifestObject, ReleaseScope
from caulk.kube.codec import Json
from caulk.kube.kinds import SECRET
from caulk.kube.wire import Document
from caulk.runtime.library import current_dry_run


class _Rendered(msgspec.Struct):
    manifest: str = ""
    hooks: list[ChartHook] | None = None


async def preview(
    scope: ReleaseScope, commands: Commands, values: Json, in_force: str | None
) -> NoReturn:
    """Shows an upgrade from the manifest `in_force`, or an install, and then stops the pass."""
    dry_run = current_dry_run()
    assert dry_run is not None
    verb = "install" if in_force is None else "upgrade"
    output = await commands.dry_run(values, lookups=True, verb=verb)
    rendered = msgspec.json.decode(output, type=_Rendered)
    old = {each.target: each for each in await scope.objects(in_force or "")}
    new = await scope.objects(rendered.manifest)
    secrets = (each.body for each in (*old.values(), *new) if each.kind == SECRET)
    scope.seen_secrets.bodies += map(msgspec.json.encode, secrets)
    for each in new:
        if await scope.served(each.kind):
            await _write(scope, each, old.pop(each.target, None))
        else:
            dry_run.note(f"create {each.kind.kind} {each.key}, of a kind that is not served yet")

    def is_ours(live: Document) -> bool:
        return scope.marks.owns(live.meta) and scope.marks.deletable(live.meta)

    for each in old.values():
        if not is_kept(each.annotations) and (live := await scope.fetch(*each.target)):
            await scope.writer.delete(each.kind, live, is_ours)
    for hook in rendered.hooks or ():
        for each in await scope.objects(hook.manifest, marked=False):
            when = each.annotations.get("helm.sh/hook")
            dry_run.note(f"the chart has the hook {each.kind.kind} {each.key}, for {when}")
    dry_run.stop(f"Helm would {verb} release {scope.release.name}")


async def _write(scope: ReleaseScope, new: ManifestObject, old: ManifestObject | None) -> None:
    kind, key, body = new
    scope.marks.put_helm_marks(body)
    if (live := await scope.fetch(kind, key)) is None:
        await scope.writer.create(kind, key, body)
    else:
        # As in Helm's three-way merge, what only the earlier revision had is removed.
        changed = difference(old.body, body) if old else {}
        current = msgspec.json.decode(live.body)
        patch = difference(current, merged(merged(current, changed), body))
        await scope.writer.amend(kind, live, lambda _: patch)
