"""Running ``--dry-run`` as a user does, with the proof that it has written nothing."""

from pathlib import Path
from textwrap import dedent

from tests.cli.commands import caulk, write
from tests.support import ConfigMap, Event, Secret, Widget

HEAD = f"""
import sys
sys.path.append({str(Path(__file__).parents[2])!r})

import caulk
from tests.support import *

app = caulk.Operator("widgets")
"""


async def contents(kube, *kinds):
    kinds = (ConfigMap, Secret, Event, *kinds)
    found = [each for kind in kinds for each in await kube.list(kind)]
    # The control plane publishes its certificate in each new namespace, in its own time.
    return [each for each in found if "kube-root-ca" not in str(each)]


async def dry_run(kube, proxy, *command, kinds=(Widget,)):
    before, written = await contents(kube, *kinds), len(proxy.writes)
    flags = "--dry-run", "--kubeconfig", proxy.kubeconfig, "--timeout=60s"
    ended = await caulk(*command, *flags)
    assert proxy.writes[written:] == []
    assert await contents(kube, *kinds) == before
    assert "Dry run, so nothing was written" in ended.out, ended.err
    return ended._replace(out=ended.out.replace(f"{kube.namespace}/", ""))


def operator(folder, text):
    return write(folder / "operator_under_test.py", HEAD + dedent(text))


def below(ended, heading):
    """The lines of the report that stand under the one which begins so."""
    lines = ended.out.splitlines()
    start = next((n for n, line in enumerate(lines) if line.strip().startswith(heading)), None)
    assert start is not None, ended.out + ended.err
    indent = " " * (len(lines[start]) - len(lines[start].lstrip()) + 1)
    end = next(n for n in range(start + 1, len(lines)) if not lines[n].startswith(indent))
    return [line.strip() for line in lines[start + 1 : end]]
