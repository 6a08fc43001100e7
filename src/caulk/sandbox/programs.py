"""Finds the programs that the sandbox runs, installing those that the machine lacks."""

import fcntl
import functools
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

from caulk.sandbox.errors import NotInstalled, needs_extra
from caulk.sandbox.packages import PACKAGES, Package, Version, package_of, parse, spell

_ASSETS = "KUBEBUILDER_ASSETS"


def find(program: str) -> Path:
    """The program from `KUBEBUILDER_ASSETS`, else a tested release, installed if need be."""
    return find_all(program)[program]


def find_all(*programs: str) -> dict[str, Path]:
    """As `find`, but the missing ones are downloaded side by side."""
    found = {name: path for name in programs if (path := _already_available(name))}
    missing = [name for name in programs if name not in found]
    untested = {name: path for name in missing if (path := _listed_in("PATH", name))}
    try:
        _provide({package_of(name) for name in missing})
    except NotInstalled as error:
        if len(untested) < len(missing):
            raise
        for name, path in untested.items():
            found[name] = _recent_enough(path)
            _say(f"Using {path}, a release that caulk has not been tested with")
        _say(f"The reason: {str(error).splitlines()[0]}")
        return found
    for path in untested.values():
        _say(f"{path} is not a tested release. To use it anyway, set {_ASSETS}={path.parent}")
    return found | {name: path for name in missing if (path := _in_cache(package_of(name), name))}


def find_series(program: str, series: str) -> Path:
    """Finds one release series of a program, in the cache only: Helm 4 is ``"helm", "4"``."""
    package = package_of(program, series)
    _provide([] if _in_cache(package, program) else [package])
    path = _in_cache(package, program)
    assert path is not None
    return path


def cached(program: str) -> Path | None:
    """Finds a program in the cache, and downloads nothing."""
    paths = (_in_cache(package, program) for package in PACKAGES if program in package.programs)
    return next(filter(None, paths), None)


def cache_folder() -> Path:
    root = Path(os.environ.get("XDG_CACHE_HOME", ""))
    return (root if root.is_absolute() else Path.home() / ".cache") / "caulk" / "programs"


def _already_available(program: str) -> Path | None:
    """Finds a program without downloading it.

    Any recent release is taken from `KUBEBUILDER_ASSETS`, which the user chose for this purpose.
    Only a tested one is taken from PATH, which holds programs that were installed for other
    reasons.
    """
    package = package_of(program)
    if named := _listed_in(_ASSETS, program):
        return _recent_enough(named)
    if installed := _in_cache(package, program):
        return installed
    on_path = _listed_in("PATH", program)
    return on_path if on_path and package.is_tested(_version(on_path)) else None


def _listed_in(variable: str, program: str) -> Path | None:
    folders = os.environ.get(variable)
    found = shutil.which(program, path=folders) if folders else None
    return Path(found).absolute() if found else None


def _in_cache(package: Package, program: str) -> Path | None:
    prefix = f"{package.name}-"
    paths = {
        parse(path.parent.name.removeprefix(prefix)): path
        for path in cache_folder().glob(f"{prefix}*/{program}")
    }
    version = package.choose(paths)
    return paths[version] if version else None


def _recent_enough(path: Path) -> Path:
    oldest = package_of(path.name).oldest
    if oldest and (version := _version(path)) and version < oldest:
        raise NotInstalled(
            f"{path} is version {spell(version)}, and the sandbox needs {spell(oldest)} or later: "
            f"replace it, or take it out of {_ASSETS} and PATH to have a tested one installed"
        )
    return path


@functools.lru_cache(maxsize=16)
def _version(path: Path) -> Version:
    """The version that a program reports. It is empty for none, and for a local build's v0.0.0."""
    command = [str(path), *package_of(path.name).version_arguments]
    try:
        said = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env={"PATH": os.environ.get("PATH", os.defpath), "KUBECONFIG": os.devnull},
            timeout=60,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ()
    found = re.search(rb"(?<!\d)[1-9]\d*\.\d+\.\d+", said.stdout)
    return parse(found[0].decode()) if found else ()


def _say(message: str) -> None:
    print(message, file=sys.stderr)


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
    """Installs packages. Each program is put in place by one rename, so none is ever partial."""
    with needs_extra():
        from caulk.sandbox.download import download

    cache_folder().mkdir(parents=True, exist_ok=True)
    with (cache_folder() / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # The previous holder of the lock may have done the work, or died in the middle of it.
        packages = [p for p in packages if not all(_in_cache(p, name) for name in p.programs)]
        staging = cache_folder() / "staging"
        shutil.rmtree(staging, ignore_errors=True)
        if not packages:
            return
        try:
            binaries, versions = download(packages, staging)
            for package, version in versions.items():
                folder = cache_folder() / f"{package.name}-{spell(version)}"
                folder.mkdir(exist_ok=True)
                for program in package.programs:
                    (binaries / program).replace(folder / program)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
