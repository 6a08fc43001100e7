"""The post-rendering of a chart: the moment when its objects are known, and none is made yet."""

from caulk.helm import manifest
from caulk.helm.marks import is_hook
from caulk.helm.release.ledger import Ledger
from caulk.helm.release.site import Placed, Site
from caulk.kube.errors import ApiError, UsageError


class Marker:
    def __init__(self, site: Site, *, installing: bool) -> None:
        self.adopting = False
        """Some of what is being installed is there already."""
        self._site = site
        self._installing = installing

    async def __call__(self, rendered: bytes) -> bytes:
        documents = manifest.read(rendered)
        objects = [each async for each in self._site.place(documents)]
        await Ledger(self._site).add(objects)
        for each in objects if self._installing else ():
            if not (self.adopting or is_hook(each.annotations)):
                self.adopting = await self._exists(each)
        return manifest.write(documents).encode(errors="replace")

    async def _exists(self, obj: Placed) -> bool:
        try:
            return await self._site.fetch(*obj.target) is not None
        except (ApiError, UsageError):
            return True  # for all we know; Helm is about to meet the same, and to say so
