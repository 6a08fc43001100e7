"""The public classes for Helm, its charts, and their releases."""

import asyncio
import os
import tempfile
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from caulk.helm import manifest
from caulk.helm.capabilities import Capabilities
from caulk.helm.process.commands import Commands
from caulk.helm.process.program import HelmProgram
from caulk.helm.process.runner import Runner
from caulk.helm.release.deploy import Before, Deployer, DesiredRelease
from caulk.helm.release.history import ReleaseHistory, cleanup_advice
from caulk.helm.release.scope import ReleaseScope
from caulk.helm.release.uninstall import Uninstaller
from caulk.helm.source import ChartSource
from caulk.helm.values import TwoReadings
from caulk.kube.client import api_of
from caulk.kube.codec import plain
from caulk.kube.errors import ConfigError, UsageError
from caulk.kube.kinds import SECRET, KindLike
from caulk.kube.models import Model
from caulk.kube.wire import Key
from caulk.runtime.api import Context, Operator
from caulk.runtime.library import check_seconds, unwrap

VERBS = ("get", "list", "watch", "create", "update", "patch", "delete")
HOOK_TIMEOUT = 300


@dataclass(frozen=True, slots=True)
class Release:
    """A release that is deployed, and whose objects match its manifest."""

    name: str
    namespace: str
    revision: int
    notes: str = field(repr=False)
    digest: str
    """Changes when `Chart.manifest` does."""


class _RunningHelm(NamedTuple):
    runner: Runner
    capabilities: Capabilities
    locks: WeakValueDictionary[Key, asyncio.Lock]
    folder: Path
    copying: asyncio.Lock

    async def path_of(self, source: ChartSource) -> Path:
        if not source.missing:
            return source.path
        async with self.copying:
            return await asyncio.to_thread(source.runnable, self.folder)


class Helm:
    """An operator's Helm: version 3 or 4, from `program` or else ``PATH``.

    At most `processes` are at work at once, and twice as many may wait for hooks besides. Each is
    the same user of the same cluster as the operator.
    """

    def __init__(
        self, app: Operator, *, program: str | os.PathLike[str] | None = None, processes: int = 2
    ) -> None:
        if not isinstance(processes, int) or processes < 1:
            raise UsageError(f"processes= is a whole number, one or more, not {processes!r}")
        self._app = app
        self._inner: _RunningHelm | None = None

        @app.service(leader=False)
        async def helm() -> None:
            # Nothing is awaited until `_inner` is set, so no pass can run before that.
            found, api = HelmProgram.find(program), api_of(app.client)
            async with _private_folder() as folder:
                runner = Runner(found, api.transport.config, folder, processes)
                self._inner = _RunningHelm(
                    runner, Capabilities(api), WeakValueDictionary(), folder, asyncio.Lock()
                )
                try:
                    await asyncio.Future()
                finally:
                    self._inner = None

        app.allow(SECRET, *VERBS)

    def chart(
        self, path: str | os.PathLike[str], *, kinds: Iterable[KindLike] = (), watch: bool = True
    ) -> "Chart":
        """Reads a chart's folder or archive, which must not change while the operator runs.

        kinds
            Those that the chart makes, hooks included, for the operator's RBAC rules.
        watch
            Repair a release's objects as soon as they change. Without it, each pass fetches them.
        """
        for kind in kinds:
            self._app.allow(kind, *VERBS)
        return Chart(self, ChartSource.read(path), watch)


class Chart:
    """Keeps one release for each object, with that object's name and namespace."""

    def __init__(self, helm: Helm, source: ChartSource, watch: bool) -> None:
        self._helm = helm
        self._source = source
        self._watch = watch

    async def apply(
        self,
        ctx: Context,
        values: Mapping[str, Any] | Model,
        *,
        before: Before | None = None,
        force_upgrade: bool = False,
        force_rollback: bool = False,
        lookups_every: float | None = None,
        hook_timeout: float = HOOK_TIMEOUT,
    ) -> Release:
        """Installs, upgrades or repairs, as needed. A failure is undone, and raises `ReleaseError`.

        before
            Awaited with "install" or "upgrade" just before each attempt, which it stops by raising.
        force_upgrade, force_rollback
            Replace objects instead of patching them.
        lookups_every
            If the chart calls ``lookup``, render it again in a pass that comes so many seconds
            after the last rendering, and upgrade if it differs.
        hook_timeout
            The seconds that each hook may take, or 0 for no limit but the controller's `timeout`.
        """
        if not isinstance(said := plain(values), dict):
            raise UsageError(f"values are a dict or a Model, not a {type(values).__name__}")
        source = self._source
        async with self._locked(ctx, hook_timeout) as (scope, commands, running):
            scope.require_namespace()
            wanted = DesiredRelease(
                chart=source.digest,
                capabilities=await running.capabilities.digest()
                if source.asks_capabilities
                else "any",
                values=said,
                readings=values if isinstance(values, TwoReadings) else None,
                before=before,
                force_upgrade=force_upgrade,
                force_rollback=force_rollback,
                compare_every=lookups_every if source.looks_up else None,
                watch=self._watch,
            )
            revision = await Deployer(scope, commands, wanted).run()
        namespace, name = scope.release
        return Release(name, namespace, revision.number, revision.notes, revision.digest)

    async def uninstall(
        self, ctx: Context, *, wait: bool = False, hook_timeout: float = HOOK_TIMEOUT
    ) -> None:
        """For a finalize function. With `wait`, it raises `Wait` until the objects are gone.

        It leaves everything in place if the object was deleted with ``--cascade=orphan``.
        """
        async with self._locked(ctx, hook_timeout) as (scope, commands, _):
            if scope.release.namespace:
                await Uninstaller(scope, commands).run(wait=wait)

    async def manifest(self, ctx: Context) -> str:
        """The objects of the revision that `apply` left in force, without the Secrets."""
        scope = ReleaseScope(ctx, self._source.name)
        if scope.state.revision is None:
            raise UsageError("there is no release to read: call apply first")
        record = await ReleaseHistory(scope).record(scope.state.revision.secret)
        return await manifest.off_loop(manifest.without_secrets, record.manifest)

    @asynccontextmanager
    async def _locked(
        self, ctx: Context, hook_timeout: float
    ) -> AsyncIterator[tuple[ReleaseScope, Commands, _RunningHelm]]:
        """Locks the release, since objects of two kinds may want the same release name.

        Only this lock proves that no Helm of ours is working on a pending revision.
        """
        scope, running = ReleaseScope(ctx, self._source.name), unwrap(self._helm)
        if running is None:
            raise UsageError("this chart belongs to an operator that is not running")
        check_seconds("hook_timeout=", hook_timeout, zero=True)
        if hook_timeout > max(limit := scope.controller.timeout, HOOK_TIMEOUT):
            raise UsageError(
                f"a hook cannot have {hook_timeout:g} s in a pass that has {limit:g} s: "
                f"give controller {scope.controller.name} a longer timeout="
            )
        if scope.release.namespace:
            scope.controller.cleanup_advice = cleanup_advice
        path = await running.path_of(self._source)
        async with running.locks.setdefault(scope.release, asyncio.Lock()):
            yield scope, Commands(running.runner, scope.release, path, hook_timeout), running


@asynccontextmanager
async def _private_folder() -> AsyncIterator[Path]:
    try:
        folder = tempfile.TemporaryDirectory(prefix="caulk-helm-")
    except OSError as error:
        raise ConfigError(
            f"Helm needs a temporary folder: mount /tmp, or set TMPDIR ({error})"
        ) from None
    try:
        yield Path(folder.name)
    finally:  # Helm's cache of discovery is many files, and a busy disk can take seconds
        await asyncio.to_thread(folder.cleanup)
