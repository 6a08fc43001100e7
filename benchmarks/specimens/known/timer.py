"""kopf 0.27 gives a timer's object no finalizer, and so never stops the timer."""

import time

import kopf


@kopf.timer("specimen.example.com", "v1", "widgets", interval=2)
async def heartbeat(**_):
    return time.time()
