"""Naming the delete hooks that have ``generateName``, as the API server would.

Helm 4's uninstall makes its hooks by server-side apply, which needs a name, and no flag turns that
off. On Helm 3, the name is what proves afterwards that an object is the release's.
"""

import secrets
from contextlib import suppress

from caulk.helm import manifest
from caulk.helm.release import record
from caulk.helm.release.scope import ReleaseScope
from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import SECRET
from caulk.kube.wire import Document, Key

_ALPHABET = "bcdfghjklmnpqrstvwxz2456789"
_SUFFIX_LENGTH = 5
_LONGEST_PREFIX = 63 - _SUFFIX_LENGTH


async def name_delete_hooks(scope: ReleaseScope, key: Key) -> None:
    """Gives each run of such a hook a new name in the stored revision, for one uninstall."""
    if (secret := await scope.fetch(SECRET, key)) is None:
        return
    hooks = record.decode(secret).hooks or []
    runs = {
        index: {event: await _named(scope, hook.manifest) for event in hook.delete_events}
        for index, hook in enumerate(hooks)
        if hook.delete_events and hook.is_generated
    }

    def named(live: Document) -> Json | None:
        return record.with_hook_runs(live, runs) if record.decode(live).hooks == hooks else None

    if runs:
        await scope.writer.amend(SECRET, secret, named)


async def _named(scope: ReleaseScope, text: str) -> str:
    """Picks names that no object has, since Helm would change or delete that object."""
    documents = await scope.read(text)
    bodies = [body for _, body in manifest.objects(documents)]
    generated = [body for body in bodies if body["metadata"].get("generateName")]
    while True:
        for metadata in (body["metadata"] for body in generated):
            suffix = "".join(secrets.choice(_ALPHABET) for _ in range(_SUFFIX_LENGTH))
            metadata["name"] = str(metadata["generateName"])[:_LONGEST_PREFIX] + suffix
        if not await _any_exists(scope, generated):
            return manifest.write(documents)


async def _any_exists(scope: ReleaseScope, bodies: list[Json]) -> bool:
    for each in await scope.objects(manifest.write(bodies), marked=False):
        with suppress(UsageError):  # no object can have that name, and Helm will say so
            if await scope.fetch_if_allowed(*each.target):
                return True
    return False
