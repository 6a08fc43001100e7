import os
import shutil
import subprocess

import pytest

from caulk.sandbox import environment


@pytest.mark.skipif(not shutil.which("go"), reason="Go is not installed")
@pytest.mark.parametrize("folder", ["go", "chosen"])
def test_go_finds_its_modules_at_their_usual_path(tmp_path, folder):
    (tmp_path / "go").mkdir()
    given = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    given |= {} if folder == "go" else {"GOPATH": str(tmp_path / folder)}
    variables = environment.variables(given, tmp_path / "kubeconfig", tmp_path / "links")
    found = subprocess.check_output(["go", "env", "GOMODCACHE"], env=variables, text=True)
    assert found.strip() == str(tmp_path / folder / "pkg/mod")
