"""The charts in the folder that ``CHARTS`` names, and the values for each step."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.harness.checks import NotDone
from caulk.formats import yaml
from caulk.helm.values import over
from caulk.kube.codec import Json

UPGRADED = "upgraded"
"""The annotation that an upgrade gives to pods."""


@dataclass(frozen=True, slots=True)
class PublicChart:
    path: Path

    def __str__(self) -> str:
        return f"{self.path.name} {_load(self.path / 'Chart.yaml')['version']}"

    @property
    def values_file(self) -> Path:
        """It need not exist."""
        return self.path.with_name(f"{self.path.name}.values.yaml")

    @property
    def values(self) -> Json:
        return _load(self.values_file)

    def upgraded(self, values: Json) -> Json:
        given = _load(self.path.with_name(f"{self.path.name}.upgrade.yaml"))
        return over(values, given or _pod_annotations(_load(self.path / "values.yaml")))


def chosen() -> list[PublicChart]:
    """All the charts, or those that ``CHARTS_ONLY`` names."""
    folder = Path(os.environ["CHARTS"]).absolute()
    found = {each.parent.name: each.parent for each in sorted(folder.glob("*/Chart.yaml"))}
    names = os.environ.get("CHARTS_ONLY", "").replace(",", " ").split() or list(found)
    if not names or set(names) - set(found):
        raise NotDone(f"{folder} has no chart {', '.join(set(names) - set(found)) or 'at all'}")
    return [PublicChart(found[name]) for name in names]


def _pod_annotations(defaults: dict[str, Any]) -> Json:
    """Values that add an annotation wherever the defaults have ``podAnnotations``."""
    found: Json = {}
    for key, value in defaults.items():
        if key == "podAnnotations" and isinstance(value, dict | None):
            found[key] = {UPGRADED: "yes"}
        elif isinstance(value, dict) and (inner := _pod_annotations(value)):
            found[key] = inner
    return found


def _load(file: Path) -> Json:
    return (yaml.load(file.read_bytes(), source=str(file)) if file.exists() else None) or {}
