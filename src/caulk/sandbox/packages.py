"""The conda-forge packages that hold the sandbox's programs, and which release of each to take."""

from collections.abc import Iterable
from dataclasses import dataclass

from caulk.kube.errors import UsageError

Version = tuple[int, ...]


def parse(text: str) -> Version:
    """Parses a version. The result is empty if it is not numeric, as for a release candidate."""
    parts = text.split(".")
    return tuple(map(int, parts)) if all(part.isdecimal() for part in parts) else ()


def spell(version: Version) -> str:
    return ".".join(map(str, version))


@dataclass(frozen=True, slots=True)
class Package:
    """One release series of a conda-forge package, and the programs that we take from it."""

    name: str
    series: str
    programs: tuple[str, ...]
    tested: tuple[Version, ...]
    """The releases that caulk's tests pass with, the preferred one first."""
    oldest: Version = ()
    """The sandbox cannot work with anything before this."""
    version_arguments: tuple[str, ...] = ("--version",)

    def is_tested(self, version: Version) -> bool:
        """Whether this minor release was tested, at any patch level."""
        return any(version[:2] == each[:2] for each in self.tested)

    def choose(self, available: Iterable[Version]) -> Version | None:
        """Chooses a tested release, else a patch release of one, else the next minor release.

        conda-forge does not build every release for every platform. For Arm Linux, its Kubernetes
        recipe skips 1.29 to 1.35 and builds 1.37. For any Arm machine, it has no etcd 3.4.
        """
        series = parse(self.series)
        usable = [
            each
            for each in available
            if len(each) == 3 and each[: len(series)] == series and each[:2] >= min(self.tested)[:2]
        ]
        if exact := next((each for each in self.tested if each in usable), None):
            return exact
        return min(usable, key=lambda v: (not self.is_tested(v), v[:2], -v[2]), default=None)


_SERVERS = ("kube-apiserver", "kube-controller-manager", "kube-scheduler")
_CLIENT_VERSION = ("version", "--client")

PACKAGES = (
    Package("etcd", "3", ("etcd",), ((3, 4, 16), (3, 7, 4)), oldest=(3, 4)),
    Package("kubernetes-server", "1", _SERVERS, ((1, 34, 3),), oldest=(1, 29)),
    Package("kubernetes-client", "1", ("kubectl",), ((1, 34, 3),), (), _CLIENT_VERSION),
    Package("kubernetes-helm", "3", ("helm",), ((3, 19, 0),), (), ("version", "--short")),
    # caulk's own tests ask for these by their series.
    Package("kubernetes-helm", "4", ("helm",), ((4, 2, 0),)),
    Package("kubernetes-server", "1.29", _SERVERS, ((1, 29, 4),)),
)


def package_of(program: str, series: str | None = None) -> Package:
    for package in PACKAGES:
        if program in package.programs and series in (None, package.series):
            return package
    known = ", ".join(f"{name} {each.series}" for each in PACKAGES for name in each.programs)
    wanted = f"{program} {series}" if series else program
    raise UsageError(f"the sandbox knows no program called {wanted!r}, only {known}")
