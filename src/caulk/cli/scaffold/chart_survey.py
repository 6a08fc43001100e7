"""What a chart makes and reads, as far as that can be told without a cluster."""

import contextlib
import re
import tarfile
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from caulk.formats import yaml
from caulk.formats.errors import FormatError
from caulk.helm import manifest
from caulk.helm.process.program import HelmProgram
from caulk.helm.source import LARGEST, ChartSource, chart_files
from caulk.helm.values import integers
from caulk.kube.codec import Json
from caulk.kube.kinds import Kind
from caulk.sandbox.packages import package_of, spell

RELEASE = "sample"
"""The name and namespace of the rendered release. A name that holds it differs for each release."""

_API_VERSION = rb"((?:[a-z0-9](?:[a-z0-9.-]*[a-z0-9])?/)?v[a-z0-9]+)"
_KIND = rb"([A-Z][A-Za-z0-9]+)"
_SPELT_OUT = re.compile(
    rb"""^apiVersion: *["']?%s["']?\s*\nkind: *["']?%s["']?\s*$""" % (_API_VERSION, _KIND), re.M
)
_LOOKUP = re.compile(rb'\blookup\s+"%s"\s+"%s"' % (_API_VERSION, _KIND))
_ASKED_FOR = re.compile(rb'\.APIVersions\.Has\s+"([\w./-]+)"')
_WITHOUT_CHECKS = {
    re.compile(rb'(?<![\w.$"])required\s+"(?:[^"\\]|\\.)*"'): b'default "required"',
    re.compile(rb'(?<![\w.$"])required(?=\s+[`($.])'): b"and",
    re.compile(rb'(?<![\w.$"])fail(?=\s+["`($.]|\s*-?}})'): b'printf "%.0s"',
}
"""Stand-ins for the functions that stop a rendering. They take the same arguments."""


@dataclass(frozen=True, slots=True)
class ChartSurvey:
    objects: list[tuple[Kind, Json]]
    """The rendered objects, with hooks and CRDs."""
    spelt_out: set[Kind]
    """The kinds that templates name, which other values may render."""
    looked_up: set[Kind]
    refusal: str
    """Helm's error, if the chart does not render with these values."""
    rendered: bool
    """Whether it rendered at all, if only with its checks of the values taken out."""


def survey(
    source: ChartSource, files: Mapping[str, bytes], values: Json, helm: HelmProgram
) -> ChartSurvey:
    """Raises `FormatError` for a chart that no values could render."""
    files = dict(_unpacked(files))
    templates = b"\n".join(content for name, content in files.items() if _is_template(name))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "values.json").write_text(yaml.dump_json(values), "utf-8")
        flags = [
            f"--namespace={RELEASE}",
            f"--kube-version={spell(package_of('kube-apiserver').tested[0])}",
            f"--values={folder / 'values.json'}",
            *(f"--set={each}" for each in integers(values)),
        ]

        def render(chart: Path, *more: str) -> list[tuple[Kind, Json]]:
            text = helm.output("template", *flags, *more, "--", RELEASE, str(chart))
            return list(manifest.objects(manifest.read(text)))

        chart, refusal, rendered = source.runnable(folder), "", True
        try:
            objects = render(chart, "--include-crds")
        except FormatError as error:
            if (refusal := str(error)).startswith("parse error"):
                raise FormatError(f"chart {source.name} is broken: {error}") from None
            chart = _copy_without_checks(chart, folder / "unchecked")
            try:
                objects = render(chart, "--include-crds")
            except FormatError:
                objects, rendered = list(_definitions(files)), False
        for more in _other_circumstances(templates) if rendered else ():
            with contextlib.suppress(FormatError):  # An upgrade may need a server.
                objects += render(chart, *more)
    spelt_out = {each for each in _kinds(_SPELT_OUT, templates) if each.kind != "List"}
    return ChartSurvey(objects, spelt_out, _kinds(_LOOKUP, templates), refusal, rendered)


def _other_circumstances(templates: bytes) -> Iterator[Sequence[str]]:
    """Flags for an upgrade, and for a server that has every API which the chart asks about."""
    if re.search(rb"\.Release\.Is(Upgrade|Install)", templates):
        yield ["--is-upgrade"]
    if asked := sorted(set(_ASKED_FOR.findall(templates))):
        yield [f"--api-versions={each.decode()}" for each in asked]


def _unpacked(files: Mapping[str, bytes]) -> Iterator[tuple[str, bytes]]:
    """The same files, with each archived subchart as a folder."""
    left, room = list(files.items()), LARGEST
    for name, content in left:
        if name.startswith("/") or ".." in name.split("/"):
            raise FormatError(f"the chart holds a file that lies outside it: {name}")
        if not re.fullmatch(r"(charts/[^/]+/)*charts/[^/]+\.tgz", name):
            yield name, content
            continue
        try:
            with tarfile.open(fileobj=BytesIO(content), mode="r:gz") as archive:
                for member in archive:
                    if (room := room - member.size) < 0:
                        raise FormatError(f"the subcharts hold more than {LARGEST >> 20} MiB")
                    if member.isfile() and (stream := archive.extractfile(member)):
                        inside = member.name.partition("/")[2]
                        left.append((f"{name.removesuffix('.tgz')}/{inside}", stream.read()))
        except (tarfile.TarError, EOFError):
            raise FormatError(f"the chart's file {name} is a broken archive") from None


def _copy_without_checks(chart: Path, folder: Path) -> Path:
    """Writes the chart without its schemas and its calls of ``required`` and ``fail``."""
    for name, content in _unpacked(dict(chart_files(chart))):
        for check, stand_in in _WITHOUT_CHECKS.items() if _is_template(name) else ():
            content = check.sub(stand_in, content)
        if (file := folder / name).name != "values.schema.json":
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
    return folder


def _definitions(files: Mapping[str, bytes]) -> Iterator[tuple[Kind, Json]]:
    for name, content in files.items():
        if re.fullmatch(r"(charts/[^/]+/)*crds/.+\.(ya?ml|json)", name):
            yield from manifest.objects(yaml.load_all(content, source=name))


def _is_template(name: str) -> bool:
    return re.match(r"(charts/[^/]+/)*templates/", name) is not None


def _kinds(pattern: re.Pattern[bytes], text: bytes) -> set[Kind]:
    return {Kind(api.decode(), kind.decode()) for api, kind in pattern.findall(text)}
