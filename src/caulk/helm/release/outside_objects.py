"""The release's objects outside its namespace, which garbage collection cannot reach.

Each is listed in an annotation of the owner before Helm creates it, so none is forgotten when a
revision's Secret is lost. An object is deleted only if it is both listed and marked, because
anybody who can edit the owner can write the list, and marks can be copied.
"""

from collections.abc import Iterable

import msgspec

from caulk.helm.marks import is_hook, is_kept
from caulk.helm.release.scope import ManifestObject, ReleaseScope
from caulk.helm.release.state import Target
from caulk.kube.codec import Json
from caulk.kube.errors import Forbidden, UsageError
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Key

ANNOTATION = "helm.caulk.dev/objects"

_decode = msgspec.json.Decoder(list[tuple[str, str, str, str]]).decode


class OutsideObjects:
    def __init__(self, scope: ReleaseScope) -> None:
        self._scope = scope

    @property
    def targets(self) -> set[Target]:
        try:
            rows = _decode(self._scope.owner.latest().meta.annotations.get(ANNOTATION, "[]"))
            return {(Kind(api, kind), Key(namespace, name)) for api, kind, namespace, name in rows}
        except (msgspec.DecodeError, UsageError):
            return set()

    async def add(self, objects: Iterable[ManifestObject]) -> None:
        await self._write(self.targets | self._outside(objects))

    async def settle(self, objects: Iterable[ManifestObject]) -> None:
        """Lists these objects, and drops from the list the others that have gone."""
        wanted = self._outside(objects)
        left = {target for target in self.targets - wanted if await self.find(*target)}
        await self._write(wanted | left)
        self._scope.state.recorded = frozenset(wanted)

    @property
    def intact(self) -> bool:
        """Whether the annotation still lists all that it should.

        ``kubectl replace`` can drop it.
        """
        return self._scope.state.recorded <= self.targets

    async def find(self, kind: Kind, key: Key) -> Document | None:
        """Fetches the object, and returns it only if its marks show that it is ours."""
        try:
            live = await self._scope.fetch(kind, key)
        except UsageError:  # no object can have that name
            return None
        except Forbidden as refusal:
            # Helm could not have created the object either, unless a role has changed since.
            message = "If the release made %s %s, it is left behind: %s"
            self._scope.log.warning(message, kind.kind, key, str(refusal))
            return None
        return live if live and self._scope.marks.owns_by_annotation(live.meta) else None

    def _outside(self, objects: Iterable[ManifestObject]) -> set[Target]:
        return {
            each.target
            for each in objects
            if each.key.namespace != self._scope.release.namespace
            and not (is_kept(each.annotations) or is_hook(each.annotations))
        }

    async def _write(self, targets: set[Target]) -> None:
        rows = sorted((kind.api_version, kind.kind, *key) for kind, key in targets)
        text = msgspec.json.encode(rows).decode() if rows else None

        def note(owner: Document) -> Json | None:
            recorded = owner.meta.annotations.get(ANNOTATION)
            return None if recorded == text else {"metadata": {"annotations": {ANNOTATION: text}}}

        await self._scope.owner.amend(note)
