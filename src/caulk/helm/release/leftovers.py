"""What a revision that is no longer in force has left in the cluster, and Helm would never remove.

Helm compares an upgrade only with the revision in force. So it forgets the objects of an attempt
that was interrupted or could not be undone. It also never removes a key that was dropped from a
Secret's ``stringData``, since the server has moved that to ``data``.
"""

from contextlib import suppress
from functools import partial

import msgspec

from caulk.helm.drift import wanted_of
from caulk.helm.marks import CHART, is_hook
from caulk.helm.release.scope import ManifestObject, ReleaseScope
from caulk.helm.release.target_list import read_targets, write_targets
from caulk.kube.codec import Json
from caulk.kube.errors import Forbidden, Invalid, UsageError
from caulk.kube.kinds import SECRET, Kind
from caulk.kube.wire import Document, Key

ANNOTATION = "helm.caulk.dev/leftovers"


class Leftovers:
    def __init__(self, scope: ReleaseScope) -> None:
        self._scope = scope

    @property
    def listed(self) -> bool:
        return ANNOTATION in self._scope.owner.latest().meta.annotations

    async def note(self, attempted: str, in_force: str) -> None:
        """Lists the objects that only the manifest of a failed attempt has.

        They are not deleted yet, because the next attempt may want them.
        """
        scope, held = self._scope, await self._names(in_force)
        made = {
            each.target
            for each in await scope.objects(attempted)
            if _name(*each.target) not in held and await self._find(*each.target)
        }
        if made:
            await write_targets(scope, ANNOTATION, made | read_targets(scope, ANNOTATION))

    async def remove(self, in_force: str) -> None:
        """Deletes the listed objects that the release, now as it is wanted, does not have."""
        scope, held = self._scope, await self._names(in_force)
        for kind, key in read_targets(scope, ANNOTATION):
            live = None if _name(kind, key) in held else await self._find(kind, key)
            if live and self._is_ours(live):
                await scope.writer.delete(await scope.served(kind) or kind, live, self._is_ours)
                scope.log.info("Deleted %s %s, which a failed attempt had left", kind.kind, key)
        await write_targets(scope, ANNOTATION, set())

    async def remove_dropped_keys(self, former: str, in_force: str) -> None:
        if "stringData" not in former:
            return
        scope = self._scope
        now = {each.key: _data(each) for each in await self._secrets(in_force)}
        for each in await self._secrets(former):
            if each.key not in now or not isinstance(texts := each.body.get("stringData"), dict):
                continue
            dropped = {k: v for k, v in _data(each).items() if k in texts.keys() - now[each.key]}
            if dropped and (live := await self._find(SECRET, each.key)):
                try:
                    await scope.writer.amend(SECRET, live, partial(self._without, dropped))
                except Invalid as error:
                    message = "Secret %s keeps %s, which the chart has dropped: %s"
                    scope.log.warning(message, each.key, ", ".join(dropped), str(error))

    def _without(self, dropped: Json, live: Document) -> Json | None:
        """A key that has another value is somebody else's by now."""
        data = msgspec.json.decode(live.body).get("data") or {}
        keys = [key for key, value in dropped.items() if data.get(key) == value]
        return {"data": dict.fromkeys(keys)} if keys and self._is_marked(live) else None

    async def _secrets(self, manifest: str) -> list[ManifestObject]:
        return [each for each in await self._scope.objects(manifest) if each.kind == SECRET]

    async def _names(self, manifest: str) -> set[tuple[str, str, Key]]:
        return {_name(*each.target) for each in await self._scope.objects(manifest)}

    async def _find(self, kind: Kind, key: Key) -> Document | None:
        # Helm could not have made an object that is forbidden, or that has an impossible name.
        with suppress(Forbidden, UsageError):
            if (live := await self._scope.fetch(kind, key)) and self._is_marked(live):
                return live
        return None

    def _is_marked(self, live: Document) -> bool:
        marks, meta = self._scope.marks, live.meta
        return (
            (marks.refers(meta) or marks.is_annotated(meta))
            and meta.labels.get(CHART) == marks.chart
            and marks.other_owner(meta) is None
            and not (meta.deleting or is_hook(meta.annotations))
        )

    def _is_ours(self, live: Document) -> bool:
        return self._is_marked(live) and self._scope.marks.deletable(live.meta)


def _name(kind: Kind, key: Key) -> tuple[str, str, Key]:
    """Identifies an object whatever the version at which a manifest has it."""
    return kind.group, kind.kind, key


def _data(secret: ManifestObject) -> Json:
    data = wanted_of(SECRET, secret.body).get("data")
    return data if isinstance(data, dict) else {}
