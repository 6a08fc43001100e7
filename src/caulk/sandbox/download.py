"""Downloads and unpacks conda-forge packages, showing progress on standard error."""

import asyncio
from collections.abc import Coroutine, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import rattler
from rattler.install import InstallerReporter
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TaskID, TextColumn

from caulk.sandbox.errors import NotInstalled

CHANNEL = "conda-forge"


def download(series: Mapping[str, str], folder: Path) -> Path:
    """Unpacks the newest release in each package's series, and returns the programs' folder."""
    wanted = " and ".join(sorted(series))
    console = Console(stderr=True)
    console.print(f"Installing {wanted} from {CHANNEL}. This happens once.", highlight=False)
    columns = TextColumn("{task.description}"), BarColumn(), DownloadColumn()
    progress = Progress(*columns, console=console, redirect_stdout=False)
    try:
        with progress:
            _run(_download(series, folder, progress))
    except Exception as error:  # rattler's exceptions have no common base
        raise NotInstalled(
            f"cannot install {wanted} from {CHANNEL}: {str(error).strip()}\n"
            "Check the network, or put the programs on PATH or in KUBEBUILDER_ASSETS."
        ) from error
    return folder / "prefix" / "bin"


def _run(work: Coroutine[None, None, None]) -> None:
    """Like `asyncio.run`, but on a thread, for the caller's may be running a loop already."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    with closing(loop), ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(loop.run_until_complete, task).result()
        finally:
            loop.call_soon_threadsafe(task.cancel)  # so that Ctrl-C need not wait for the end


async def _download(series: Mapping[str, str], folder: Path, progress: Progress) -> None:
    solution = await rattler.solve(
        [CHANNEL],
        [f"{name} {version}.*" for name, version in series.items()],
        gateway=rattler.Gateway(cache_dir=folder / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    # These Go programs need none of their packages' dependencies, which include the kubelet.
    records = [record for record in solution if record.name.normalized in series]
    await rattler.install(
        records,
        folder / "prefix",
        cache_dir=folder / "packages",
        execute_link_scripts=False,
        show_progress=False,
        reporter=_Bars(progress),  # type: ignore[abstract]  # the other methods default to nothing
    )


class _Bars(InstallerReporter):
    """One bar a package. rattler hands back whatever number we answer with: the bar's."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return self._progress.add_task(package_name, total=None)

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._progress.update(TaskID(download_idx), completed=progress, total=total)
