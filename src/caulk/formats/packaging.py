"""Tells a Helm chart or a Kustomize folder from plain manifests."""

from pathlib import Path
from typing import Literal

CHART = "Chart.yaml"

_KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_ARCHIVES = (".tgz", ".tar.gz")

Packaging = Literal["Kustomize folder", "Helm chart"]


def packaging_of(path: str | Path) -> Packaging | None:
    """What must be rendered to get manifests from this path. A folder's main file stands for it."""
    if path == "-":
        return None
    path = Path(path)

    def has(name: str) -> bool:
        return (path if path.name == name else path / name).is_file()

    if has(CHART) or (path.name.endswith(_ARCHIVES) and path.is_file()):
        return "Helm chart"
    return "Kustomize folder" if any(map(has, _KUSTOMIZATIONS)) else None


def source_of(path: str | Path) -> Path:
    """The folder or archive that Helm or kubectl takes."""
    return Path(path).parent if Path(path).name in (CHART, *_KUSTOMIZATIONS) else Path(path)
