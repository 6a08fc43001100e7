"""The release's objects outside its namespace, which garbage collection cannot reach.

Each is listed in an annotation of the owner before Helm creates it, so none is forgotten when a
revision's Secret is lost. An object is deleted only if it is both listed and marked, because
anybody who can edit the owner can write the list, and marks can be copied.
"""

from collections.abc import Iterable

from caulk.helm.marks import is_hook, is_kept
from caulk.helm.release.scope import ManifestObject, ReleaseScope
from caulk.helm.release.state import Target
from caulk.helm.release.target_list import read_targets, write_targets
from caulk.kube.errors import Forbidden, UsageError
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Key

ANNOTATION = "helm.caulk.dev/objects"


class OutsideObjects:
    def __init__(self, scope: ReleaseScope) -> None:
        self._scope = scope

    @property
    def targets(self) -> set[Target]:
        return read_targets(self._scope, ANNOTATION)

    async def add(self, objects: Iterable[ManifestObject]) -> None:
        await write_targets(self._scope, ANNOTATION, self.targets | self._outside(objects))

    async def settle(self, objects: Iterable[ManifestObject]) -> None:
        """Lists these objects, and drops from the list the others that have gone."""
        wanted = self._outside(objects)
        left = {target for target in self.targets - wanted if await self.find(*target)}
        await write_targets(self._scope, ANNOTATION, wanted | left)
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
