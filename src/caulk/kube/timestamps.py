"""The present time, as the API server writes it."""

import time
from functools import lru_cache


def timestamp() -> str:
    return _formatted(int(time.time()))


@lru_cache(maxsize=1)
def _formatted(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(second))
