"""``/healthz`` asks whether a restart would help, and ``/readyz`` whether to send it requests.

Anybody may ask, so an answer names kinds and controllers but never an object.
"""

import logging
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from typing import TypeAlias

from caulk.kube.errors import Unreachable
from caulk.kube.watch import Watcher
from caulk.runtime.serving.listener import listen
from caulk.runtime.serving.messages import Handler, HttpRequest, HttpResponse, text
from caulk.runtime.serving.routes import route
from caulk.runtime.serving.view import RunView
from caulk.runtime.spec.settings import Address

log = logging.getLogger("caulk")

Check: TypeAlias = Callable[[RunView], str]
"""A check returns what is wrong, or an empty string."""


def serve(run: RunView, address: Address) -> AbstractAsyncContextManager[None]:
    probes: dict[str, dict[str, Check]] = {
        "healthz": {"watches": _watches, "workers": _workers},
        "readyz": {"caches": _caches, "watches": _working_watches, "shutdown": _shutdown},
    }
    table = {}
    for probe, checks in probes.items():
        # Projects made by kubebuilder have one check, named as the probe is.
        table["GET", f"/{probe}"] = table["GET", f"/{probe}/{probe}"] = _probe(run, probe, checks)
        for name, check in checks.items():
            table["GET", f"/{probe}/{name}"] = _probe(run, probe, {name: check})
    return listen(run, "health", address, route(table))


def _probe(run: RunView, probe: str, checks: Mapping[str, Check]) -> Handler:
    async def answer(request: HttpRequest) -> HttpResponse:
        excluded = request.query.get("exclude", ())
        found = {name: check(run) for name, check in checks.items() if name not in excluded}
        failed = any(found.values())
        remark = _failing_watches(run) if probe == "readyz" and "watches" in found else ""
        if not (failed or remark or "verbose" in request.query):
            return text("ok")
        lines = [
            f"[-]{name} failed: {trouble}\n" if trouble else f"[+]{name} ok\n"
            for name, trouble in found.items()
        ]
        if remark:
            lines.append(f"{remark}\n")
        verdict = f"{probe} check {'failed' if failed else 'passed'}\n"
        return text("".join(lines) + verdict, 500 if failed else 200)

    return answer


def _watches(run: RunView) -> str:
    troubles = []
    for source in run.cache:
        if any(watcher.stuck for watcher in source.watchers):
            log.error("Unhealthy: the watch of %s is stuck", source.kind)
            troubles.append(f"the watch of {source.kind} is stuck")
    return "; ".join(troubles)


def _workers(run: RunView) -> str:
    troubles = []
    for running in run.controllers:
        if key := running.stuck:
            trouble = f"a pass of controller {running.spec.name} ignores its time-out"
            log.error("Unhealthy: %s, working on %s", trouble, key)
            troubles.append(trouble)
    return "; ".join(troubles)


def _caches(run: RunView) -> str:
    if run.synced.is_set():
        return ""
    kinds = sorted({str(source.kind) for source in run.cache if not source.synced})
    return f"still listing {', '.join(kinds)}" if kinds else "still starting"


def _working_watches(run: RunView) -> str:
    broken = run.broken_watches()
    if run.operator.webhooks:
        # A watch that the server refuses fails on every replica, and if all were unready no webhook
        # would answer.
        broken = [each for each in broken if isinstance(each.error, Unreachable)]
    return f"cannot watch {_kinds(broken)}" if broken else ""


def _failing_watches(run: RunView) -> str:
    """Describes the watches that are being retried, even if that is no reason to be unready yet."""
    watchers = [watcher for source in run.cache for watcher in source.watchers]
    failing = [watcher for watcher in watchers if watcher.error]
    if not failing:
        return ""
    return f"{len(failing)} of {len(watchers)} watches are being retried: {_kinds(failing)}"


def _kinds(watchers: list[Watcher]) -> str:
    return ", ".join(sorted({str(each.selection.kind) for each in watchers}))


def _shutdown(run: RunView) -> str:
    return "the operator is stopping" if run.stopping.is_set() else ""
