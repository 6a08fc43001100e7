"""A kopf operator whose one handler does nothing."""

import kopf


@kopf.on.create("specimen.example.com", "v1", "widgets")
@kopf.on.update("specimen.example.com", "v1", "widgets")
async def handle(**_):
    pass
