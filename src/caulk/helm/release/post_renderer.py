"""Marks a chart's objects after Helm has rendered them, and before it creates any."""

from collections.abc import Iterable

from caulk.helm import manifest
from caulk.helm.marks import is_hook
from caulk.helm.release.outside_objects import OutsideObjects
from caulk.helm.release.protection import PREEXISTING
from caulk.helm.release.scope import ManifestObject, ReleaseScope
from caulk.helm.release.state import Target
from caulk.helm.release.target_list import write_targets
from caulk.kube.errors import ApiError, UsageError


class PostRenderer:
    """`held` lists the objects of the revision in force, if there is one."""

    def __init__(self, scope: ReleaseScope, held: Iterable[ManifestObject] = ()) -> None:
        self.adopting = False
        """Whether any object that is new to the release exists already."""
        self.preexisting: set[Target] = set()
        """The existing objects that we did not create."""
        self._scope = scope
        self._held = {each.target for each in held}

    async def __call__(self, rendered: bytes) -> bytes:
        documents = await manifest.off_loop(manifest.read, rendered)
        objects = [each async for each in self._scope.place(documents)]
        await OutsideObjects(self._scope).add(objects)
        for each in objects:
            if not (each.target in self._held or is_hook(each.annotations)):
                await self._look_for(each.target)
        await write_targets(self._scope, PREEXISTING, self.preexisting)
        return manifest.write(documents).encode(errors="replace")

    async def _look_for(self, target: Target) -> None:
        try:
            live = await self._scope.fetch(*target)
        except (ApiError, UsageError):
            # The object may exist. Helm is about to get the same error, and will report it.
            self.adopting = True
            return
        if live:
            self.adopting = True
            if not self._scope.marks.owns(live.meta):
                self.preexisting.add(target)
