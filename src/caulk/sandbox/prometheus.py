"""Reads Prometheus' text format, for soak, the scale test and the benchmarks.

prometheus_client's parser is not used, because it takes longer over one scrape than a whole round
of a soak does, and refuses a whole page for one line that it does not understand.
"""

import re
from collections.abc import Callable
from contextlib import suppress

from caulk.kube.client import Client

_SAMPLE = re.compile(r"^([a-zA-Z_:][\w:]*)(\{.*\})?[ \t]+(\S+)(?:[ \t]+-?\d+)?[ \t\r]*$", re.M)
_TYPE = re.compile(r"^# TYPE (\S+) ", re.M)
_LABEL = re.compile(r'(\w+)="((?:[^"\\]|\\.)*)"')
_WRITE_VERBS = {"POST", "PUT", "PATCH", "APPLY", "DELETE", "DELETECOLLECTION"}


def samples(page: str) -> dict[str, dict[str, float]]:
    """Each value by its metric's name, and then by its labels as they were written."""
    found: dict[str, dict[str, float]] = {}
    for name, written, value in _SAMPLE.findall(page):
        with suppress(ValueError):
            number = float(value)
            found.setdefault(name, {})[written] = number
    return found


def families(page: str) -> set[str]:
    """The names of the metric families whose type the page declares."""
    return set(_TYPE.findall(page))


def labels(series: str) -> dict[str, str]:
    """The labels of one series. Their values keep any backslash escapes."""
    return dict(_LABEL.findall(series))


async def api_server_writes(client: Client, where: Callable[[dict[str, str]], bool]) -> int:
    """The API server's count of writes, failed ones too, in the series that `where` accepts."""
    requests = samples(await client.request("GET", "/metrics"))["apiserver_request_total"]
    counts = ((labels(written), int(count)) for written, count in requests.items())
    return sum(count for each, count in counts if each["verb"] in _WRITE_VERBS and where(each))
