"""The project that ``caulk new`` writes."""

from caulk.cli.scaffold.files import render
from caulk.cli.scaffold.names import ProjectNames
from caulk.cli.scaffold.origin import Origin
from caulk.formats.yaml import dump_all
from caulk.kube.kinds import Kind

API = "example.com/v1"


def starter(names: ProjectNames, origin: Origin) -> dict[str, str]:
    kind = Kind(API, names.kind)
    values = {**names._asdict(), "api": API, "caulk": origin.url}
    return {
        f"{names.module}.py": render("operator.py", values),
        "tests/test_reconcile.py": render("test_reconcile.py", values),
        # Not from a template, since a kind called On or No needs quotes.
        "sample.yaml": dump_all([kind("sample", spec={"message": "Hello"})]),
        "pyproject.toml": render("pyproject.toml", values),
        "Dockerfile": render("Dockerfile", values),
        ".dockerignore": render("dockerignore", values),
        "README.md": render("README.md", values),
        ".gitignore": render("gitignore", values),
    }
