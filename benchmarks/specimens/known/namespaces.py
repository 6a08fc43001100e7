"""kopf 1.42.0 stops watching a namespace that it selects by pattern as soon as that is deleted."""

import kopf


@kopf.on.delete("specimen.example.com", "v1", "widgets")
async def delete(**_):
    pass
