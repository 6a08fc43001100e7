"""Builds an ordinary operator from the entries of a watches.yaml."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from caulk.helm import Helm
from caulk.helm.library import HOOK_TIMEOUT
from caulk.helm.marks import PREFIX
from caulk.helm.operator.reconciler import ReleaseReconciler
from caulk.helm.operator.watches import WatchEntry
from caulk.helm.process.commands import NO_LIMIT
from caulk.runtime.api import Operator
from caulk.runtime.library import InfoSpec, controller_spec, operator_spec

FINALIZERS = (f"{PREFIX}uninstall-release", "uninstall-helm-release")


@dataclass(frozen=True, slots=True, kw_only=True)
class HelmOptions:
    """Times are in seconds."""

    period: float = 60
    workers: int = 16
    """There are more workers than `processes`, so that repairs run while others wait for Helm."""
    processes: int = 2
    max_backoff: float = 1000
    hook_timeout: float = HOOK_TIMEOUT
    suppress_overrides: bool = False


def build(entries: Sequence[WatchEntry], program: Path, options: HelmOptions) -> Operator:
    names = [entry.kind.kind.lower()[:48].rstrip("-") for entry in entries]
    app = Operator(f"{names[0]}-helm-operator")
    helm = Helm(app, program=program, processes=options.processes)
    created = app.gauge(
        "resource_created_at_seconds",
        "When a custom resource was created.",
        labels=["group", "version", "kind"],
    )
    about = InfoSpec("helm_operator_build_info", "The version of caulk.", _build_labels)
    operator_spec(app).infos.append(about)
    for index, (entry, name) in enumerate(zip(entries, names, strict=True)):
        controller = app.controller(
            entry.kind,
            name=f"{name}-{index + 1}" if name in names[:index] else name,
            labels=entry.selector,
            workers=options.workers,
            timeout=NO_LIMIT,  # The reconciler sets a limit that suits each object's hooks.
            backoff=(min(1, options.max_backoff), options.max_backoff),
            finalizer=FINALIZERS,
            field_manager="helm-operator",
        )
        controller_spec(controller).failure_condition = "Irreconcilable", "True"
        chart = helm.chart(entry.chart, watch=entry.watch_dependents)
        passes = ReleaseReconciler(
            entry,
            chart,
            created,
            period=options.period,
            hook_timeout=options.hook_timeout,
            suppress=options.suppress_overrides,
        )
        controller.reconcile(passes.reconcile)
        controller.finalize(passes.finalize)
    return app


@functools.cache
def _build_labels() -> dict[str, str]:
    import importlib.metadata  # It is large, and only a scrape needs it.

    return {"commit": "unknown", "version": importlib.metadata.version("caulk")}
