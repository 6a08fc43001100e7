"""Helm's command lines, for version 3 and 4. Names follow ``--``, and values go on stdin."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from caulk.formats.yaml import dump_json
from caulk.helm.process.runner import PostRender, Runner
from caulk.helm.values import integers
from caulk.kube.codec import Json
from caulk.kube.wire import Key

NO_LIMIT = 10 * 365 * 24 * 3600
"""Seconds that stand for no limit."""


@dataclass(frozen=True, slots=True)
class Commands:
    runner: Runner
    release: Key
    chart: Path
    hook_timeout: float
    """In seconds. Zero is no limit."""

    async def install(self, values: Json, labels: Mapping[str, str], mark: PostRender) -> None:
        await self._render("install", values, [_labels(labels)], mark)

    async def upgrade(
        self, values: Json, labels: Mapping[str, str], mark: PostRender, *, force: bool
    ) -> None:
        flags = [_labels(labels), "--reset-values", *self._force(force)]
        await self._render("upgrade", values, flags, mark)

    async def dry_run(self, values: Json, *, lookups: bool, verb: str = "upgrade") -> bytes:
        """The JSON of the revision that an upgrade or an install would make."""
        flags = [
            f"--dry-run={'server' if lookups else 'client'}",
            "--output=json",
            "--reset-values" if verb == "upgrade" else "--replace",
        ]
        return await self._render(verb, values, flags, None)

    async def roll_back(self, revision: int, *, force: bool) -> None:
        flags = [*self._client_side, *self._force(force)]
        await self.runner.run([*self._line("rollback", flags), str(revision)])

    async def uninstall(self) -> None:
        """Uninstalls but keeps the release's record, which lists the objects to wait for."""
        await self.runner.run(self._line("uninstall", ["--keep-history"]))

    async def _render(
        self, verb: str, values: Json, flags: list[str], mark: PostRender | None
    ) -> bytes:
        flags = [
            *flags,
            *self._client_side,
            # Validation takes a third of Helm's memory, and the server validates anyway.
            "--disable-openapi-validation",
            "--values=-",
            *(f"--set={each}" for each in integers(values)),
        ]
        line = [*self._line(verb, flags), str(self.chart)]
        return await self.runner.run(line, dump_json(values).encode(errors="replace"), mark)

    def _line(self, verb: str, flags: list[str]) -> list[str]:
        # Helm 4 reads a zero as its default.
        timeout = f"--timeout={min(self.hook_timeout or NO_LIMIT, NO_LIMIT):.3f}s"
        namespace, name = self.release
        return [verb, f"--namespace={namespace}", timeout, *flags, "--", name]

    @property
    def _client_side(self) -> list[str]:
        """Turns off Helm 4's server-side apply, which will not upgrade over anybody else's edit."""
        return ["--server-side=false"] if self.runner.program.major >= 4 else []

    def _force(self, force: bool) -> list[str]:
        return ["--force-replace" if self.runner.program.major >= 4 else "--force"] if force else []


def _labels(labels: Mapping[str, str]) -> str:
    return "--labels=" + ",".join(f"{name}={value}" for name, value in labels.items())
