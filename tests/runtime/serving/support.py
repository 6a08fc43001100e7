"""Asking an operator's servers, over real HTTP."""

from typing import NamedTuple

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

LOOPBACK = "127.0.0.1:0"
PLAIN_METRICS = {"metrics_address": LOOPBACK, "metrics_secure": False}


class Answer(NamedTuple):
    status: int
    text: str
    headers: dict[str, str]


async def ask(address, path, *, method="GET", tls=None, **options):
    """`tls` is a context to verify with, or False for TLS unverified."""
    url = f"{'http' if tls is None else 'https'}://{address}{path}"
    async with (
        aiohttp.ClientSession() as session,
        session.request(method, url, ssl=tls or False, **options) as response,
    ):
        return Answer(response.status, await response.text(), dict(response.headers))


class Scrape:
    def __init__(self, text):
        self.text = text
        self.families = list(text_string_to_metric_families(text))

    def samples(self, name):
        return [each for family in self.families for each in family.samples if each.name == name]

    def value(self, name, /, **labels):
        """Of the series with exactly these labels, or None."""
        return next((each.value for each in self.samples(name) if each.labels == labels), None)


async def scrape(running):
    answer = await ask(running.addresses["metrics"], "/metrics")
    assert answer.status == 200
    return Scrape(answer.text)


async def nothing(obj, ctx):
    pass


def mount(folder, identity):
    """Updates a folder as the kubelet updates a Secret's volume."""
    version = folder / f"..{len(list(folder.iterdir()))}"
    version.mkdir()
    (version / "tls.crt").write_bytes(identity.certificate)
    (version / "tls.key").write_bytes(identity.key)
    (folder / "..new").symlink_to(version.name)
    (folder / "..new").rename(folder / "..data")
    for name in ("tls.crt", "tls.key"):
        if not (folder / name).is_symlink():
            (folder / name).symlink_to(f"..data/{name}")
