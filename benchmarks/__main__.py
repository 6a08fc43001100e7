"""`python -m benchmarks`"""

import logging
import time
from collections.abc import Sequence
from typing import TextIO

import click
import uvloop

from benchmarks.harness.chart import draw
from benchmarks.harness.report import Report, describe_machine
from benchmarks.harness.runtimes import compile_caulk
from benchmarks.harness.scale import Scale
from benchmarks.suites import SUITES

log = logging.getLogger("benchmarks")


@click.command(epilog=f"The benchmarks are {', '.join(SUITES)}.")
@click.argument("names", nargs=-1, type=click.Choice(list(SUITES)), metavar="[NAME]...")
@click.option(
    "--scale",
    type=click.FloatRange(0.001, 10),
    default=1.0,
    help="Multiply every population by this. Targets are meant for 1.",
)
@click.option(
    "--json", "json_file", type=click.File("w", lazy=False), help="Write the figures here too."
)
@click.option("--chart", type=click.File("w"), help="Draw the figures that have peers, as SVG.")
def main(
    names: Sequence[str], scale: float, json_file: TextIO | None, chart: TextIO | None
) -> None:
    """Run the benchmarks, or the named ones, and print a Markdown table.

    Exits with 1 if a target is missed or a benchmark fails.
    """
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    log.setLevel(logging.INFO)
    compile_caulk()
    report = Report(describe_machine(), scale)
    for name in names or SUITES:
        uvloop.run(run(name, report))
    click.echo(report.markdown())
    if json_file:
        json_file.write(report.json())
    if chart:
        chart.write(draw(report.figures))
    raise SystemExit(0 if report.passed else 1)


async def run(name: str, report: Report) -> None:
    """Runs one benchmark. A failure is recorded, so that the other results are not lost."""
    log.info("%s", name)
    began = time.monotonic()
    try:
        async for figure in SUITES[name](Scale(report.scale)):
            log.info("  %s: %s", figure.name, figure.show(figure.value))
            report.figures.append(figure)
    except Exception as error:
        log.exception("%s failed", name)
        report.failures[name] = f"{type(error).__name__}: {error}".splitlines()[0]
    log.info("%s took %.0f s", name, time.monotonic() - began)


if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
