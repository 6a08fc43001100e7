"""Finds the programs that the sandbox runs, installing those that the machine lacks."""

import fcntl
import os
import shutil
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from caulk.kube.errors import UsageError
from caulk.sandbox.errors import NotInstalled, needs_extra


@dataclass(frozen=True, slots=True)
class Package:
    """One release series of a conda-forge package, and the programs that we take from it."""

    name: str
    series: str
    programs: tuple[str, ...]

    def path(self, program: str) -> Path:
        return cache_folder() / f"{self.name}-{self.series}" / program


PACKAGES = (
    Package("etcd", "3", ("etcd",)),
    Package("kubernetes-server", "1.34", ("kube-apiserver", "kube-controller-manager")),
    Package("kubernetes-client", "1.34", ("kubectl",)),
    Package("kubernetes-helm", "3", ("helm",)),
    Package("kubernetes-helm", "4", ("helm",)),
)


def find(program: str) -> Path:
    """The program from `KUBEBUILDER_ASSETS`, `PATH` or the cache, installed there if need be."""
    return find_all(program)[program]


def find_all(*programs: str) -> dict[str, Path]:
    """As `find`, but the missing ones are downloaded side by side."""
    packages = {program: _package_of(program) for program in programs}
    paths = {name: _provided(name) or package.path(name) for name, package in packages.items()}
    _provide({packages[name] for name, path in paths.items() if not path.exists()})
    return paths


def find_series(program: str, series: str) -> Path:
    """One release series of a program, and so from the cache alone: Helm 4 is ``"helm", "4"``."""
    package = _package_of(program, series)
    _provide([] if package.path(program).exists() else [package])
    return package.path(program)


def cached(program: str) -> Path | None:
    """One that is in the cache already."""
    paths = (package.path(program) for package in PACKAGES if program in package.programs)
    return next((path for path in paths if path.exists()), None)


def cache_folder() -> Path:
    root = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (root if root.is_absolute() else Path.home() / ".cache") / "caulk" / "programs"


def _package_of(program: str, series: str | None = None) -> Package:
    for package in PACKAGES:
        if program in package.programs and series in (None, package.series):
            return package
    known = ", ".join(f"{name} {each.series}" for each in PACKAGES for name in each.programs)
    wanted = f"{program} {series}" if series else program
    raise UsageError(f"the sandbox knows no program called {wanted!r}, only {known}")


def _provided(program: str) -> Path | None:
    for folders in (os.environ.get("KUBEBUILDER_ASSETS"), os.environ.get("PATH")):
        if folders and (found := shutil.which(program, path=folders)):
            return Path(found).absolute()
    return None


def _provide(missing: Collection[Package]) -> None:
    try:
        if missing:
            _install(missing)
    except OSError as error:
        raise NotInstalled(
            f"cannot install programs into {cache_folder()}: {error}. "
            "Set XDG_CACHE_HOME to a folder that can take them."
        ) from None


def _install(packages: Collection[Package]) -> None:
    """Each program arrives by one rename, so any that exists is whole."""
    with needs_extra():
        from caulk.sandbox.download import download

    cache_folder().mkdir(parents=True, exist_ok=True)
    with (cache_folder() / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # Whoever held the lock may have done the work, or died in the middle of it.
        packages = [p for p in packages if not all(p.path(name).exists() for name in p.programs)]
        staging = cache_folder() / "staging"
        shutil.rmtree(staging, ignore_errors=True)
        if not packages:
            return
        try:
            binaries = download({package.name: package.series for package in packages}, staging)
            for package in packages:
                for program in package.programs:
                    package.path(program).parent.mkdir(exist_ok=True)
                    (binaries / program).replace(package.path(program))
        finally:
            shutil.rmtree(staging, ignore_errors=True)
