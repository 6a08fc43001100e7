"""The values of a new project's sample."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from caulk.formats import yaml
from caulk.formats.errors import FormatError
from caulk.formats.text import MAX_SIZE
from caulk.helm.values import over
from caulk.kube.codec import Json


def sample_values(given: Sequence[Path], defaults: Any) -> Json:
    """Merges files as Helm's ``--values`` does, and leaves out what repeats the chart's defaults.

    A default that is repeated in a resource changes its meaning: a whole number is a float in
    values.yaml and an integer in a spec, and a null there removes a subchart's default.
    """
    values: Json = {}
    for path in given:
        values = over(values, _read(path))
    return _differences(values, defaults if isinstance(defaults, dict) else {})


def _read(path: Path) -> Json:
    try:
        with path.open("rb") as stream:
            values = yaml.load(stream.read(MAX_SIZE + 1), source=str(path))
    except OSError as error:
        raise FormatError(f"cannot read {path}: {error.strerror}") from None
    if not isinstance(values, dict | None):
        raise FormatError(f"{path}: values must be a map, such as `replicas: 2`")
    return values or {}


def _differences(values: Json, defaults: Json) -> Json:
    found = {}
    for key, value in values.items():
        if isinstance(value, dict) and isinstance(defaults.get(key), dict):
            if inner := _differences(value, defaults[key]):
                found[key] = inner
        elif key not in defaults or not _is_same(value, defaults[key]):
            found[key] = value
    return found


def _is_same(one: Any, other: Any) -> bool:
    """Compares as JSON, since to Python `true` equals 1."""
    return yaml.dump_json(one) == yaml.dump_json(other)
