"""One dry run: which objects have had their pass, and what each pass would have done."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import NoReturn

import msgspec

from caulk.kube.codec import Json
from caulk.kube.errors import Error
from caulk.kube.http.dry_run import OutgoingRequest, ResourcePath
from caulk.kube.http.transport import Transport
from caulk.kube.wire import Key
from caulk.runtime.engine.dry_passes import DryPasses
from caulk.runtime.process.dry_run.overlay import Overlay, WrittenObject, is_dry_run
from caulk.runtime.process.launch import Launch
from caulk.runtime.process.quiet import pending_work
from caulk.runtime.spec.outcomes import Outcome, Result, Superseded
from caulk.runtime.state.handle import PassHandle, current_pass
from caulk.runtime.state.secrets import SeenSecrets

MOST_RESTARTS = 10
"""A pass that is superseded, as when its object is edited meanwhile, starts again this often."""
_INTERVAL = 0.02


@dataclass(slots=True)
class ObjectResult:
    """What the passes of one object would do, in all the controllers of its kind."""

    outcomes: dict[str, Outcome] = field(default_factory=dict)
    stops: dict[str, str] = field(default_factory=dict)
    """Both are by controller."""
    changes: dict[WrittenObject, str] = field(default_factory=dict)
    """The server of each."""
    notes: list[str] = field(default_factory=list)
    secrets: SeenSecrets = field(default_factory=SeenSecrets)


class DryRunSession(DryPasses):
    def __init__(self) -> None:
        self.results: dict[tuple[str, Key] | None, ObjectResult] = {}
        """Each object's result, by kind and key. Writes outside any pass are under `None`."""
        self.home = ""
        self.unfinished = ""
        """Why some objects may have had no pass."""
        self._overlays: dict[str, Overlay] = {}
        self._restarts: dict[tuple[str, Key], int] = {}
        self._made: set[str] = set()

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Keeps every client of caulk's in this process from writing."""
        Transport.dry_run = self
        try:
            yield
        finally:
            Transport.dry_run = None

    async def until_done(self, launch: Launch, timeout: float) -> None:
        run = launch.run
        self.home = run.server
        try:
            async with asyncio.timeout(timeout):
                while pending_work(run) and not launch.task.done():
                    await asyncio.sleep(_INTERVAL)
        except TimeoutError:
            self.unfinished = f"after {timeout:g} s, {pending_work(run)}"
        if launch.task.done():
            self.unfinished = "the operator was stopped"

    def is_due(self, controller: str, key: Key, uid: str) -> bool:
        return uid not in self._made and self._restarts.get((controller, key), 0) < MOST_RESTARTS

    def passed(self, handle: PassHandle, outcome: Outcome) -> None:
        result, key = self._result(handle), (handle.controller, handle.key)
        result.outcomes[handle.controller] = outcome
        again = outcome.result is Result.SUPERSEDED and handle.controller not in result.stops
        self._restarts[key] = self._restarts.get(key, 0) + 1 if again else MOST_RESTARTS

    def stop(self, why: str) -> NoReturn:
        if (handle := current_pass.get()) is None:
            raise Error(f"not in a dry run: {why}")
        # It is recorded first, so that it is reported even if the pass catches the error.
        self._result(handle).stops.setdefault(handle.controller, why)
        raise Superseded(f"the dry run stops here: {why}")

    def note(self, message: str) -> None:
        self._result(current_pass.get()).notes.append(message)

    async def answer(self, transport: object, request: OutgoingRequest) -> bytes | None:
        assert isinstance(transport, Transport)
        self.disarm(request)
        path, server = ResourcePath.parse(request.path), transport.config.server
        if path is None or path.is_review:
            return None
        if server not in self._overlays:
            self._overlays[server] = Overlay(partial(self._changed, server))
        if request.method == "GET" and not path.name:
            found = await self._overlays[server].list(transport, path, request)
        elif request.method in ("GET", "HEAD"):
            found = self._overlays[server].read(path)
        elif bool(path.name) == (request.method == "POST"):
            # It is an eviction, or the deletion of a collection.
            if not is_dry_run(request):
                self.note(f"send {request.method} {request.path}")
            return None
        else:
            found = await self._overlays[server].write(transport, path, request)
        return None if found is None else msgspec.json.encode(found)

    def _changed(self, server: str, change: WrittenObject) -> None:
        if change.after and change.is_new:
            self._made.add(change.after["metadata"]["uid"])
            if (change.path.group, change.path.resource) == ("", "events"):
                return self._note_event(change.after)
        self._result(current_pass.get()).changes[change] = server
        return None

    def _note_event(self, event: Json) -> None:
        about = event.get("involvedObject", {})
        key = about.get("kind", ""), Key(about.get("namespace", ""), about.get("name", ""))
        result = self.results.setdefault(key, ObjectResult())
        result.notes.append(f"record the Event {event.get('reason')}: {event.get('message')}")

    def _result(self, handle: PassHandle | None) -> ObjectResult:
        about = (handle.kind, handle.key) if handle else None
        result = self.results.setdefault(about, ObjectResult())
        if handle:
            # The pass forgets its Secrets when it ends, which is before the report is printed.
            known = set(result.secrets.bodies)
            result.secrets.bodies += [each for each in handle.secrets.bodies if each not in known]
            result.secrets.public |= handle.secrets.public
        return result
