"""kopf 1.30.3 waits for a handler that has left a record, even if it no longer applies."""

import kopf


@kopf.on.create("specimen.example.com", "v1", "widgets")
async def create(**_):
    pass


@kopf.on.create("specimen.example.com", "v1", "widgets", labels={"legacy": "true"})
async def migrate(**_):
    pass
