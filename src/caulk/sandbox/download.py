"""Downloads and unpacks conda-forge packages, showing progress on standard error."""

import asyncio
from collections.abc import Collection, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import rattler
from rattler.install import InstallerReporter
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TaskID, TextColumn

from caulk.sandbox.errors import NotInstalled
from caulk.sandbox.packages import Package, Version, parse, spell

CHANNEL = "conda-forge"
PLATFORM = rattler.Subdir.current()

T = TypeVar("T")


def download(packages: Collection[Package], folder: Path) -> tuple[Path, dict[Package, Version]]:
    """Returns the programs' folder, and the release of each package that was unpacked there."""
    wanted = " and ".join(sorted(package.name for package in packages))
    console = Console(stderr=True, highlight=False, soft_wrap=True)
    console.print(f"Installing {wanted} from {CHANNEL}. This happens once.")
    columns = TextColumn("{task.description}"), BarColumn(), DownloadColumn()
    progress = Progress(*columns, console=console, redirect_stdout=False)
    try:
        with progress:
            versions = _run(_download(packages, folder, progress))
    except NotInstalled:
        raise
    except Exception as error:  # rattler's exceptions have no common base
        raise NotInstalled(
            f"cannot install {wanted} from {CHANNEL}: {str(error).strip()}\n"
            "Check the network, or put the programs on PATH or in KUBEBUILDER_ASSETS."
        ) from error
    for package, version in versions.items():
        if not package.is_tested(version):
            console.print(
                f"{CHANNEL} has no {package.name} {spell(package.tested[0])} for {PLATFORM}. "
                f"This is {spell(version)}, which caulk has not been tested with."
            )
    return folder / "prefix" / "bin", versions


def _run(work: Coroutine[None, None, T]) -> T:
    """Like `asyncio.run`, but on a new thread, since the caller's may already run a loop."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    with closing(loop), ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(loop.run_until_complete, task).result()
        finally:
            # Cancelling lets Ctrl-C return before the download ends.
            loop.call_soon_threadsafe(task.cancel)


async def _download(
    packages: Collection[Package], folder: Path, progress: Progress
) -> dict[Package, Version]:
    # These Go programs need none of their packages' dependencies, which include the kubelet.
    found = await rattler.Gateway(cache_dir=folder / "index").query(
        [CHANNEL], [PLATFORM], [package.name for package in packages], recursive=False
    )
    records = [record for source in found for record in source]
    chosen = {package: _choose(package, records) for package in packages}
    await rattler.install(
        list(chosen.values()),
        folder / "prefix",
        cache_dir=folder / "packages",
        execute_link_scripts=False,
        show_progress=False,
        reporter=_Bars(progress),  # type: ignore[abstract]  # the other methods default to nothing
    )
    return {package: parse(str(record.version)) for package, record in chosen.items()}


def _choose(package: Package, records: Iterable[rattler.RepoDataRecord]) -> rattler.RepoDataRecord:
    last_builds = {
        parse(str(record.version)): record
        for record in sorted(records, key=lambda record: record.build_number)
        if record.name.normalized == package.name
    }
    if (version := package.choose(last_builds)) is None:
        raise NotInstalled(
            f"{CHANNEL} has no {package.name} {spell(package.tested[0])} for {PLATFORM}, and none "
            f"to take its place: put {' and '.join(package.programs)} in a folder, "
            "and name that in KUBEBUILDER_ASSETS"
        )
    return last_builds[version]


class _Bars(InstallerReporter):
    """Shows a bar for each package. rattler passes back what we return, which is the bar's id."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return self._progress.add_task(package_name, total=None)

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._progress.update(TaskID(download_idx), completed=progress, total=total)
