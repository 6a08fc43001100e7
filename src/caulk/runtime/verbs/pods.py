"""Running commands in pods, reading their logs, evicting them and forwarding their ports.

Only an eviction can name a UID. For the others, the pod is read from the server before and after
the request. If both readings show the same UID, then no namesake can have come between them.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from subprocess import CompletedProcess
from typing import NamedTuple

import msgspec

from caulk.kube.codec import Json
from caulk.kube.errors import CommandFailed, Conflict, NotFound, Throttled, UsageError
from caulk.kube.kinds import POD, kind_of, model_of
from caulk.kube.pods import ForwardedConnection, PodRequests
from caulk.kube.wire import Document, Key
from caulk.runtime.spec.kinds import PodVerb
from caulk.runtime.spec.outcomes import Wait
from caulk.runtime.verbs.edits import metadata_of
from caulk.runtime.verbs.port_forwards import PortForwards
from caulk.runtime.verbs.scope import ClusterScope

_DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container"
_STDERR_SEARCHED = 64 * 1024
_STDERR_SHOWN = 500


class _Target(NamedTuple):
    key: Key
    uid: str

    def __str__(self) -> str:
        return f"pod {self.key}"


class PodVerbs:
    """Implements `ctx.exec`, `ctx.logs`, `ctx.evict` and `ctx.port_forward`."""

    def __init__(self, scope: ClusterScope) -> None:
        self._controller = scope.controller
        self._declared = scope.sources.declared
        self._cache = scope.sources.cache
        self._reads = scope.reads
        self._handle = scope.handle
        self._reporter = scope.owner.reporter

    async def exec(
        self, obj: object, command: Sequence[str], container: str | None, stdin: str | bytes | None
    ) -> CompletedProcess[str]:
        _check_command(command, stdin)
        target = await self._target(obj, "exec")
        if dry_run := self._cache.api.transport.dry_run:
            dry_run.stop(f"it would run {command[0]} in {target}")
        pod = await self._read(target)
        container = _choose_container(target, pod, container)
        if "running" not in _state(pod, container) and not _has_ended(pod):
            raise _not_running(f"container {container} of {target}", _state(pod, container))
        data = stdin.encode() if isinstance(stdin, str) else stdin or b""
        async with self._requests(target).exec(list(command), container, data) as running:
            if await self._find(target) is None:
                raise Conflict(
                    409,
                    "Conflict",
                    f"{target} went just as {command[0]} started. The command may have run in a "
                    "new pod of that name, but without its input",
                )
            done = await running.finish()
        if done.returncode:
            # Secrets are hidden before the text is cut, since a part of one would not be found.
            said = self._handle.secrets.hide(done.stderr[-_STDERR_SEARCHED:]).strip()
            said = said if len(said) <= _STDERR_SHOWN else f"…{said[-_STDERR_SHOWN:]}"
            message = f"{command[0]} exited with code {done.returncode} in {target}"
            message += f": {said}" if said else ""
            raise CommandFailed(message, done.returncode, done.args, done.stdout, done.stderr)
        return done

    async def logs(
        self, obj: object, container: str | None, tail: int | None, previous: bool
    ) -> str:
        if not (tail is None or (type(tail) is int and tail >= 0)):
            raise UsageError(f"tail= is a number of lines, zero or more, not {tail!r}")
        target = await self._target(obj, "logs")
        pod = await self._read(target)
        container = _choose_container(target, pod, container)
        state = _state(pod, container)
        has_run = state.keys() & {"running", "terminated"} or _state(pod, container, "lastState")
        if not has_run and _has_ended(pod):
            return ""
        if not has_run:
            raise _not_running(f"container {container} of {target}", state)
        log = await self._requests(target).log(container, tail, previous)
        await self._read(target)
        return log

    async def evict(self, obj: object) -> None:
        target = await self._target(obj, "evict")
        # The server charges a budget before it compares UIDs, so a namesake is ruled out first.
        if (found := await self._find(target)) is None or found.meta.deleting:
            return
        try:
            await self._requests(target).evict(target.uid)
        except Throttled as error:
            budgets = [each.message for each in error.causes if each.reason == "DisruptionBudget"]
            reason = "DisruptionBudget" if budgets else "Throttled"
            why = "; ".join(budgets) or error.message
            raise Wait(f"{target} cannot be evicted yet: {why}", reason=reason) from None
        except (Conflict, NotFound):
            if await self._find(target):
                raise
        else:
            await self._find(target)  # This lets the rest of the pass see the eviction.

    async def port_forward(self, obj: object, port: int, forwards: PortForwards) -> int:
        if not (type(port) is int and 1 <= port <= 65535):
            raise UsageError(f"a port is a number from 1 to 65535, not {port!r}")
        target = await self._target(obj, "port_forward")
        if dry_run := self._cache.api.transport.dry_run:
            dry_run.stop(f"it would connect to port {port} of {target}")
        if (phase := (await self._read(target))["status"].get("phase")) != "Running":
            raise Wait(f"{target} is not running: it is {phase}", reason="PodNotRunning")

        @asynccontextmanager
        async def connect() -> AsyncIterator[ForwardedConnection]:
            async with self._requests(target).connect(port) as connection:
                await self._read(target)
                yield connection

        def report(error: Exception) -> None:
            message = f"a connection to port {port} of {target} failed: {error}"
            self._reporter.warn("PortForwardFailed", message)

        return forwards.open((target, port), connect, report)

    async def _target(self, obj: object, verb: PodVerb) -> _Target:
        if verb not in self._declared.pods:
            raise UsageError(
                f"controller {self._controller.name} cannot use ctx.{verb}: "
                f'add "{verb}" to pods=[...] in {self._declared.declared_in}(...)'
            )
        is_pod = not isinstance(obj, str | None) and kind_of(model_of(obj)) == POD
        if not (is_pod and (metadata := metadata_of(obj)).get("uid")):
            raise UsageError(f"{verb} takes the very Pod that was read, with its UID: get it first")
        endpoint = await self._reads.endpoint(POD)
        key = self._reads.place(POD, endpoint, metadata.get("name", ""), metadata.get("namespace"))
        return _Target(key, metadata["uid"])

    async def _find(self, target: _Target) -> Document | None:
        found = await self._cache.fetch(POD, target.key)
        return found if found and found.meta.uid == target.uid else None

    async def _read(self, target: _Target) -> Json:
        if (found := await self._find(target)) is None:
            raise NotFound(404, "NotFound", f"{target} has gone")
        pod: Json = msgspec.json.decode(found.body)
        return pod

    def _requests(self, target: _Target) -> PodRequests:
        if not self._handle.active:
            raise self._handle.too_late()
        return PodRequests(self._cache.api, target.key)


def _check_command(command: object, stdin: object) -> None:
    """The errors quote nothing, since an argument may be a credential."""
    if not (isinstance(command, list | tuple) and command and command[0]):
        raise UsageError(
            'a command is a list of a program and its arguments, such as ["pg_ctl", "reload"]. '
            'For a shell, write ["sh", "-c", script]'
        )
    for index, argument in enumerate(command):
        if not isinstance(argument, str) or "\0" in argument:
            raise UsageError(f"command[{index}] must be a str without a NUL character")
    if not isinstance(stdin, str | bytes | None):
        raise UsageError(f"stdin= is a str or bytes, not a {type(stdin).__name__}")


def _choose_container(target: _Target, pod: Json, wanted: str | None) -> str:
    """Unlike kubectl, this never takes the first of several, which may be an injected proxy."""
    main, *others = (
        [each["name"] for each in pod["spec"].get(key) or ()]
        for key in ("containers", "initContainers", "ephemeralContainers")
    )
    names: list[str] = [name for group in (main, *others) for name in group]
    default = (pod["metadata"].get("annotations") or {}).get(_DEFAULT_CONTAINER)
    if wanted is None and (default in names or len(main) == 1):
        return str(default) if default in names else names[0]
    if wanted is None or wanted not in names:
        problem = "several containers" if wanted is None else f"no container {wanted!r}"
        raise UsageError(f"{target} has {problem}: give container= as one of {', '.join(names)}")
    return wanted


def _state(pod: Json, container: str, which: str = "state") -> Json:
    for key in ("containerStatuses", "initContainerStatuses", "ephemeralContainerStatuses"):
        for status in pod["status"].get(key) or ():
            if status["name"] == container:
                return status.get(which) or {}
    return {}


def _has_ended(pod: Json) -> bool:
    return pod["status"].get("phase") in ("Succeeded", "Failed")


def _not_running(what: str, state: Json) -> Wait:
    reason = (state.get("waiting") or state.get("terminated") or {}).get("reason")
    return Wait(f"{what} is not running: {reason or 'it has not started'}", reason="PodNotRunning")
