"""Reads what users install: manifests, a Kustomize folder or a Helm chart."""

import re
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from caulk.formats import yaml
from caulk.formats.errors import FormatError
from caulk.formats.manifests import Manifest, parse_manifests, read_manifests
from caulk.formats.packaging import CHART, packaging_of, source_of
from caulk.formats.text import MAX_SIZE, decode
from caulk.kube.errors import UsageError
from caulk.sandbox import programs
from caulk.sandbox.errors import SandboxError
from caulk.sandbox.packages import package_of, spell
from caulk.sandbox.workspace import Workspace

_INSTALL_HOOKS = {"pre-install", "post-install"}
_NO_BREAK_SPACE = re.compile(r": *\n +[\w.-]+:\xa0")
_TIMEOUT = 120


def read_installation(path: str | Path, values: Sequence[str | Path] = ()) -> list[Manifest]:
    """The objects that installing this would create. `values` are files for a chart."""
    packaging = packaging_of(path)
    if values and packaging != "Helm chart":
        raise UsageError(f"--values is for a Helm chart, and {path} is none: it has no {CHART}")
    if not packaging:
        return read_manifests(path)
    source = source_of(path)
    tool = programs.find("helm" if packaging == "Helm chart" else "kubectl")
    with closing(Workspace()) as workspace:
        try:
            if packaging == "Helm chart":
                text = _template(workspace, tool, str(source.absolute()), values)
            else:
                text = workspace.run(tool, ["kustomize", str(source.absolute())], "", _TIMEOUT)
        except SandboxError as error:
            said = re.sub(r"^\w+ ended with status \d+: (Error: |error: )?", "", str(error))
            raise FormatError(f"the {packaging} {source} does not render: {said}") from None
    # Line numbers in the rendered text would mean nothing to the reader.
    manifests = [
        Manifest(each.object, f"{source}: {each.object['kind']} {each.object['metadata']['name']}")
        for each in parse_manifests(text, f"{source} as rendered")
        if packaging != "Helm chart" or _is_installed(each)
    ]
    if not manifests:
        raise FormatError(f"the {packaging} {source} renders no objects")
    return manifests


def _template(workspace: Workspace, helm: Path, chart: str, values: Sequence[str | Path]) -> str:
    flags = []
    for index, file in enumerate(values):
        # Helm gets a copy, because it splits a path at commas and cannot read a pipe twice.
        copy = workspace.write(f"values-{index}.yaml", yaml.dump_all(_read_values(file)).encode())
        flags.append(f"--values={copy}")
    described = workspace.run(helm, ["show", "chart", chart], "", _TIMEOUT)
    release = re.sub(r"[^a-z0-9]+", "-", str(yaml.load(described, source=chart)["name"]).lower())
    version = spell(package_of("kube-apiserver").tested[0])
    flags += ["--include-crds", "--skip-tests", "--namespace=default", f"--kube-version={version}"]
    return workspace.run(helm, ["template", release[:53].strip("-"), chart, *flags], "", _TIMEOUT)


def _read_values(file: str | Path) -> list[Any]:
    try:
        with Path(file).open("rb") as stream:
            text = decode(stream.read(MAX_SIZE + 1), source=str(file))
    except OSError as error:
        raise FormatError(f"{file}: {error.strerror}") from None
    # This is valid YAML, which makes the pairs below a key one string. No schema would notice.
    if found := _NO_BREAK_SPACE.search(text):
        line = text.count("\n", 0, found.end()) + 1
        raise FormatError(f"{file}:{line}: a no-break space after a key; use a plain one")
    documents = yaml.load_all(text, source=str(file))
    if not all(isinstance(each, dict) for each in documents):
        raise FormatError(f"{file}: values must be `key: value` pairs")
    return documents


def _is_installed(manifest: Manifest) -> bool:
    """`helm template` also prints the hooks for upgrades, rollbacks and deletion."""
    hooks = (manifest.object["metadata"].get("annotations") or {}).get("helm.sh/hook")
    return not hooks or not _INSTALL_HOOKS.isdisjoint(map(str.strip, hooks.split(",")))
