"""``--dry-run``, for every command that runs an operator."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import click

from caulk.runtime.api.operator import Operator
from caulk.runtime.process import launch
from caulk.runtime.process.dry_run import report
from caulk.runtime.process.dry_run.session import DryRunSession
from caulk.runtime.spec.settings import Settings


def dry_run(
    app: Operator | Callable[[], Operator], settings: dict[str, Any], timeout: float
) -> None:
    session = DryRunSession()
    # The operator is imported inside the block, since its module may already use a client.
    with session.enforced():
        operator = app if isinstance(app, Operator) else app()
        until = partial(session.until_done, timeout=timeout)
        launch.main(operator, replace(Settings(**settings), leader_elect=False), until=until)
    for line in report.lines(session):
        click.echo(line)
    if report.has_failed(session):
        raise SystemExit(1)
