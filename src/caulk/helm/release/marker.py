"""The post-rendering of a chart: the moment when its objects are known, and none is made yet."""

from collections.abc import Iterable

from caulk.helm import manifest
from caulk.helm.marks import is_hook
from caulk.helm.release.ledger import Ledger
from caulk.helm.release.memory import Target
from caulk.helm.release.scope import Placed, ReleaseScope
from caulk.kube.errors import ApiError, UsageError


class Marker:
    """`held` is what the revision in force has, if there is one."""

    def __init__(self, scope: ReleaseScope, held: Iterable[Placed] = ()) -> None:
        self.adopting = False
        """Some of what is new to the release is there already."""
        self.strangers: set[Target] = set()
        """Those of them that we did not make."""
        self._scope = scope
        self._held = {each.target for each in held}

    async def __call__(self, rendered: bytes) -> bytes:
        documents = manifest.read(rendered)
        objects = [each async for each in self._scope.place(documents)]
        await Ledger(self._scope).add(objects)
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
                self.strangers.add(target)
