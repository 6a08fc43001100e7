import subprocess
import sys
from pathlib import Path

from caulk.cli.scaffold import files, origin
from caulk.cli.scaffold.names import names_for
from caulk.cli.scaffold.starter import starter

ROOT = Path(__file__).parents[2]


def test_mypy_strict_accepts_the_examples_and_a_new_project(tmp_path):
    """One run for both, from the root, where `make check` has left its cache."""
    files.write(tmp_path, starter(names_for("backup"), origin.installed()))
    sources = [*ROOT.glob("examples/**/*.py"), *tmp_path.rglob("*.py")]
    mypy = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", *sources],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert f"no issues found in {len(sources)} source files" in mypy.stdout
