"""`caulk diagnose`"""

import re
import ssl
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO

import click

from caulk.cli.flags import Duration
from caulk.cli.reporting import reporting
from caulk.formats.text import decode
from caulk.kube.errors import UsageError
from caulk.soak.diagnosis.live import diagnose
from caulk.soak.diagnosis.profiles import compare_profiles
from caulk.soak.diagnosis.snapshots import Target
from caulk.soak.growth import BLOCKS
from caulk.soak.journal import Progress
from caulk.soak.report.model import Report
from caulk.soak.signals import web
from caulk.soak.stopping import Stop

_READINGS = 32
_MOST_READINGS = 10_000
_SHORTEST_PAUSE = 0.1
_PATH = re.compile(r"[./~]|[^:]*\.(gz|pb|pprof|prof|out|txt)$")
_HOST_AND_PORT = re.compile(r"[^/]*:\d+(/|$)")
_USAGE = "give one URL, with --pprof for a second, or two profiles"


@click.command("diagnose")
@click.argument("what", nargs=-1, required=True, metavar="URL | EARLIER LATER")
@click.option("--pprof", metavar="URL", help="If it is not served beside the metrics.")
@click.option("--for", "seconds", type=Duration(), default="5m", help="How long to watch. [5m]")
@click.option("--every", type=Duration(), help=f"By default it takes {_READINGS} readings.")
@click.option(
    "--objects-metric", "objects", metavar="NAME", help="Allow for growth in step with this metric."
)
@click.option("--token-file", type=click.File(), help="A bearer token, sent only over TLS.")
@click.option(
    "--ca-file", type=click.Path(exists=True, dir_okay=False), help="Trust this authority."
)
@click.option("--insecure", is_flag=True, help="Trust any certificate.")
@reporting
def command(
    what: Sequence[str],
    pprof: str | None,
    seconds: float,
    every: float | None,
    objects: str | None,
    token_file: TextIO | None,
    ca_file: str | None,
    insecure: bool,
    stop: Stop,
    show: Callable[[Progress], None],
) -> Report:
    """Look for leaks in a running operator.

    It only reads the metrics and pprof at URL over time, or two saved Go profiles. Exits with 0
    for clean, 1 for a suspected leak and 3 for inconclusive.
    """
    if len(what) == 2 and not any(map(_is_address, what)):
        with stop.by_exception():
            return compare_profiles(Path(what[0]), Path(what[1]))
    if len(what) != 1 or _is_file(what[0]):
        raise UsageError(_USAGE)
    if _PATH.match(what[0]):
        raise UsageError(f"{what[0]} is neither a file nor an address: {_USAGE}")
    every = every or seconds / (_READINGS - 1)
    if every < _SHORTEST_PAUSE or not BLOCKS <= seconds / every + 1 <= _MOST_READINGS:
        raise UsageError(
            f"--for and --every must make from {BLOCKS} to {_MOST_READINGS:,} readings, "
            f"at least {_SHORTEST_PAUSE} s apart"
        )
    url = web.address(what[0])
    target = Target(
        metrics=web.metrics_at(url),
        pprof=web.pprof_at(web.address(pprof) if pprof else url),
        pprof_given=bool(pprof),
        objects=objects,
        seconds=seconds,
        every=every,
    )
    pages = web.Web(token=_token(token_file), trust=False if insecure else _trust(ca_file))
    return diagnose(target, pages, stop, show)


def _is_address(given: str) -> bool:
    return "://" in given or bool(_HOST_AND_PORT.match(given) and not _is_file(given))


def _is_file(given: str) -> bool:
    with suppress(OSError):  # a URL may be too long for a file's name
        return Path(given).is_file()
    return False


def _token(file: TextIO | None) -> str:
    words = decode(file.buffer.read(1 << 16), source="--token-file").split() if file else [""]
    if len(words) != 1 or not words[0].isascii():
        raise UsageError("--token-file must hold one token, and nothing else")
    return words[0]


def _trust(ca_file: str | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file)
    except ssl.SSLError:
        raise UsageError(f"--ca-file: {ca_file} holds no certificate in PEM") from None
