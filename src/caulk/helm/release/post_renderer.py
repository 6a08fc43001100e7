"""The post-rendering of a chart: the moment when its objects are known, and none is made yet."""

from collections.abc import Iterable

from caulk.helm import manifest
from caulk.helm.marks import is_hook
from caulk.helm.release.outside_objects import OutsideObjects
from caulk.helm.release.scope import ManifestObject, ReleaseScope
from caulk.helm.release.state import Target
from caulk.kube.errors import ApiError, UsageError


class PostRenderer:
    """`held` is what the revision in force has, if there is one."""

    def __init__(self, scope: ReleaseScope, held: Iterable[ManifestObject] = ()) -> None:
        self.adopting = False
        """Some of what is new to the release is there already."""
        self.preexisting: set[Target] = set()
        """Those of them that we did not make."""
        self._scope = scope
        self._held = {each.target for each in held}

    async def __call__(self, rendered: bytes) -> bytes:
        documents = manifest.read(rendered)
        objects = [each async for each in self._scope.place(documents)]
        await OutsideObjects(self._scope).add(objects)
        for each in objects:
            if not (each.target in self._held or is_hook(each.annotations)):
                await self._look_for(each.target)
        return manifest.write(documents).encode(errors="replace")

    async def _look_for(self, target: Target) -> None:
        try:
            live = await self._scope.fetch(*target)
        except (ApiError, UsageError):
            self.adopting = True  # for all we know; Helm is about to meet the same, and to say so
            return
        if live:
            self.adopting = True
            if not self._scope.marks.owns(live.meta):
                self.preexisting.add(target)
