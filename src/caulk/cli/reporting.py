"""What `caulk soak` and `caulk diagnose` share: progress, report files and the exit status."""

import functools
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from caulk.kube.errors import Error, UsageError
from caulk.soak.journal import Progress
from caulk.soak.report import junit, page, text
from caulk.soak.report.model import EXIT_STATUS, Report
from caulk.soak.stopping import Stop

_FORMATS: dict[str, Callable[[Report], str]] = {
    "json": Report.json,
    "html": page.render,
    "junit": junit.render,
}
_HELP = {"json": "as JSON", "html": "as one page with plots", "junit": "as JUnit XML"}


def reporting(command: Callable[..., Report]) -> Callable[..., None]:
    """Adds a flag for each format. The command gets `stop` and `show`, and returns its report."""

    @functools.wraps(command)
    def with_report(**given: Any) -> None:
        files: dict[str, Path] = {name: path for name in _FORMATS if (path := given.pop(name))}
        _check(files)
        with Stop() as stop:
            with _progress() as show:
                report = command(stop=stop, show=show, **given)
            failures = [_write(path, _FORMATS[name](report)) for name, path in files.items()]
            click.echo(text.render(report))
        if any(failures):
            raise Error("; ".join(filter(None, failures)))
        raise SystemExit(EXIT_STATUS[report.verdict])

    decorated: Callable[..., None] = with_report
    for name in reversed(_FORMATS):
        flag = click.option(
            f"--{name}",
            type=click.Path(dir_okay=False, path_type=Path),
            help=f"Write the report {_HELP[name]}.",
        )
        decorated = flag(decorated)
    return decorated


def _check(files: dict[str, Path]) -> None:
    """Checks that a report can be written before the long run starts, and keeps an earlier one."""
    for name, path in files.items():
        if not path.parent.is_dir():
            raise UsageError(f"--{name}: there is no folder {path.parent}")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise UsageError(f"--{name}: {path} cannot be written")
    if len({path.resolve() for path in files.values()}) < len(files):
        raise UsageError("give each format a file of its own")


def _write(path: Path, content: str) -> str | None:
    try:
        path.write_text(content, encoding="utf-8")
    except OSError as error:
        return f"cannot write {path}: {error.strerror}"
    return None


@contextmanager
def _progress() -> Iterator[Callable[[Progress], None]]:
    """Prints a line for each phase. On a terminal, the line is rewritten as the phase goes on."""
    began, live = time.monotonic(), sys.stderr.isatty()
    phase = None

    def show(progress: Progress) -> None:
        nonlocal phase
        minutes, seconds = divmod(int(time.monotonic() - began), 60)
        found = f"  [{progress.findings} found]" if progress.findings else ""
        line = f"{minutes}:{seconds:02}  {progress.phase:9}  {progress.step}".rstrip() + found
        if live:
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            start = "\r" if phase in (None, progress.phase) else "\n"
            click.echo(f"{start}{line[: width - 1]}\x1b[K", err=True, nl=False)
        elif progress.phase != phase:
            click.echo(line, err=True)
        phase = progress.phase

    try:
        yield show
    finally:
        if live and phase:
            click.echo("\n", err=True)
