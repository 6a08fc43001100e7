"""Builds an ordinary operator from the entries of a watches.yaml."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from caulk.helm import Helm
from caulk.helm.marks import PREFIX
from caulk.helm.operator.reconciler import ReleaseReconciler
from caulk.helm.operator.watches import WatchEntry
from caulk.runtime.api import Operator
from caulk.runtime.library import controller_spec

FINALIZERS = (f"{PREFIX}uninstall-release", "uninstall-helm-release")
PASS_TIMEOUT = 3600
"""This is long, because a pass may queue for Helm and then wait five minutes for each hook."""


@dataclass(frozen=True, slots=True, kw_only=True)
class HelmOptions:
    """Times are in seconds."""

    period: float = 60
    workers: int = 16
    """There are more workers than `processes`, so that repairs run while others wait for Helm."""
    processes: int = 2
    max_backoff: float = 1000
    suppress_overrides: bool = False


def build(entries: Sequence[WatchEntry], program: Path, options: HelmOptions) -> Operator:
    names = [entry.kind.kind.lower()[:48].rstrip("-") for entry in entries]
    app = Operator(f"{names[0]}-helm-operator")
    helm = Helm(app, program=program, processes=options.processes)
    for index, (entry, name) in enumerate(zip(entries, names, strict=True)):
        controller = app.controller(
            entry.kind,
            name=f"{name}-{index + 1}" if name in names[:index] else name,
            labels=entry.selector,
            workers=options.workers,
            timeout=PASS_TIMEOUT,
            backoff=(min(1, options.max_backoff), options.max_backoff),
            finalizer=FINALIZERS,
            field_manager="helm-operator",
        )
        controller_spec(controller).failure_condition = "Irreconcilable", "True"
        chart = helm.chart(entry.chart, watch=entry.watch_dependents)
        passes = ReleaseReconciler(
            entry, chart, options.period, suppress=options.suppress_overrides
        )
        controller.reconcile(passes.reconcile)
        controller.finalize(passes.finalize)
    return app
