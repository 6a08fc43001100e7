"""Soaks one real operator: `python -m benchmarks.specimens.real NAME [FLAG]...`"""

import subprocess
import tempfile
from pathlib import Path

import click

from benchmarks.harness.checks import NotDone
from benchmarks.harness.soaking import CAULK
from benchmarks.specimens.real.operators import FURTHER, KNOWN

OPERATORS = {each.name: each for each in (*KNOWN, *FURTHER)}


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("name", type=click.Choice(list(OPERATORS)))
@click.argument("flags", nargs=-1, type=click.UNPROCESSED)
def main(name: str, flags: tuple[str, ...]) -> None:
    """Soak a real operator. The flags go to `caulk soak`, which runs in the operator's source."""
    with tempfile.TemporaryDirectory() as scratch:
        try:
            run = OPERATORS[name].run(Path(scratch), *flags)
        except NotDone as error:
            raise click.UsageError(str(error)) from None
        raise SystemExit(
            subprocess.run([*CAULK, "soak", *run.arguments], cwd=run.folder).returncode
        )


main(prog_name="python -m benchmarks.specimens.real")
