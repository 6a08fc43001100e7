"""Reading a watches.yaml, and refusing a wrong one before anything starts."""

import json
import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import msgspec

from caulk.formats import yaml
from caulk.formats.duration import parse_duration
from caulk.formats.errors import FormatError
from caulk.formats.text import MAX_SIZE
from caulk.helm.operator import overrides
from caulk.helm.operator.overrides import Overrides
from caulk.helm.process.program import HelmProgram
from caulk.helm.source import ChartSource
from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind, is_wildcard
from caulk.kube.selectors import LabelSelector

log = logging.getLogger("caulk")


@dataclass(frozen=True, slots=True, kw_only=True)
class WatchEntry:
    kind: Kind
    chart: Path
    watch_dependents: bool = True
    selector: Json | None = None
    period: float | None = None
    lookups: bool = False
    overrides: Json = field(default_factory=dict, repr=False)
    """The overrides, as nested Helm values."""
    overridden: dict[str, str] = field(default_factory=dict, repr=False)
    """The same overrides as text, by their dotted paths."""
    parsed_overrides: Json | None = field(default=None, repr=False)
    """The overrides as operator-sdk reads them, if that is not as `overrides` has them."""


class _Requirement(msgspec.Struct):
    key: str
    operator: str
    values: list[str] | None = None


class _WrittenSelector(msgspec.Struct, rename="camel", forbid_unknown_fields=True):
    match_labels: dict[str, Any] | None = None
    match_expressions: list[_Requirement] | None = None


class _WrittenEntry(msgspec.Struct, rename="camel"):
    version: str
    kind: str
    chart: str
    group: str | None = None
    watch_dependent_resources: bool | None = None
    selector: _WrittenSelector | None = None
    reconcile_period: str | int | None = None
    dry_run_option: Literal["", "client", "server", "none", "true", "false"] | None = None
    override_values: dict[str, str | bool | int | float | None] | None = None
    typed_override_values: dict[str, Any] | None = None


_KNOWN = {each.encode_name for each in msgspec.structs.fields(_WrittenEntry)}


def read_watches(
    path: Path, helm: HelmProgram, *, parse_overrides: bool = False, suppress: bool = False
) -> list[WatchEntry]:
    """With `suppress`, no warning shows the value of an override."""
    try:
        with path.open("rb") as stream:
            documents = yaml.load_documents(stream.read(MAX_SIZE + 1), source=str(path))
    except OSError as error:
        raise FormatError(f"{path}: {error.strerror}") from None
    if len(documents) != 1 or not (isinstance(documents[0].value, list) and documents[0].value):
        raise FormatError(f"{path}: expected one list, of entries with group, version, kind, chart")
    entries: list[WatchEntry] = []
    for index, written in enumerate(documents[0].value):
        named = isinstance(written, dict) and isinstance(written.get("kind"), str)
        where = f"{path}:{documents[0].line(index)}: entry {index + 1}"
        where += f" ({written['kind']})" if named else ""
        try:
            said = msgspec.convert(written, _WrittenEntry)
            entry = _entry(said, helm, parse_overrides=parse_overrides, suppress=suppress)
            for other in entries:
                _check_distinct(entry, other)
        except (FormatError, UsageError, msgspec.ValidationError) as error:
            raise FormatError(f"{where}: {error}".replace("`$.", "`")) from None
        if unknown := written.keys() - _KNOWN:
            log.warning("%s: ignoring %s", where, ", ".join(sorted(unknown)))
        entries.append(entry)
    return entries


def _check_distinct(entry: WatchEntry, earlier: WatchEntry) -> None:
    if entry.kind == earlier.kind:
        raise FormatError(f"an earlier entry is for {entry.kind} too")
    ours, theirs = ((each.selector or {}).get("matchLabels", {}) for each in (entry, earlier))
    disjoint = any(theirs.get(label, value) != value for label, value in ours.items())
    if (entry.kind.group, entry.kind.kind) == (
        earlier.kind.group,
        earlier.kind.kind,
    ) and not disjoint:
        raise FormatError(
            f"an earlier entry is for version {earlier.kind.version} of this kind. The server "
            "serves every object at every version, so keep only one of the two"
        )


def _entry(
    written: _WrittenEntry, helm: HelmProgram, *, parse_overrides: bool, suppress: bool
) -> WatchEntry:
    kind = Kind(f"{written.group or ''}/{written.version}".removeprefix("/"), written.kind)
    if is_wildcard(kind) or not written.chart:
        raise FormatError("give one kind, and the path of its chart")
    chart = ChartSource.read(written.chart).path
    helm.output("show", "chart", "--", str(chart))
    period = parse_duration(str(written.reconcile_period or 0))
    values, texts = Overrides(parse=parse_overrides, suppress=suppress), {}
    for typed, given in ((False, written.override_values), (True, written.typed_override_values)):
        for path, value in (given or {}).items():
            try:
                # A bare 1.10 is read as 1.1, as it is by operator-sdk.
                if isinstance(value, float) and not typed:
                    log.warning(
                        "Override %s is read as %s: quote it to keep it as written", path, value
                    )
                texts[path] = text = _override(value, helm)
                if typed:
                    values.add_value(path, yaml.load(text, source="value"))
                else:
                    values.add_text(path, text)
            except FormatError as error:
                raise FormatError(f"override {path!r}: {error}") from None
    return WatchEntry(
        kind=kind,
        chart=chart,
        watch_dependents=written.watch_dependent_resources is not False,
        selector=_selector(written.selector),
        period=period or None,
        lookups=written.dry_run_option == "server",
        overrides=values.in_force,
        parsed_overrides=None if values.parsed == values.in_force else values.parsed,
        overridden=texts,
    )


def _override(value: Any, helm: HelmProgram) -> str:
    return overrides.expand(value, helm.path) if isinstance(value, str) else _text(value)


def _selector(written: _WrittenSelector | None) -> Json | None:
    if written is None:
        return None
    selector = {
        "matchLabels": {key: _text(value) for key, value in (written.match_labels or {}).items()},
        "matchExpressions": msgspec.to_builtins(written.match_expressions or []),
    }
    LabelSelector.of(selector)
    return selector


def _text(value: Any) -> str:
    """Turns a bare number or boolean into text, as Go does where it expects a string."""
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)
