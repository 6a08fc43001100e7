"""caulk as users get it: installed from a wheel or a git URL, far from this checkout.

Nothing is downloaded. Each new environment borrows its other packages from the one running here.
"""

import json
import os
import re
import shutil
import stat
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest

from caulk.runtime.manifests import definitions
from examples import website

ROOT = Path(__file__).parents[1]


def run(*command, cwd=None, **environment):
    offline = {"PIP_NO_INDEX": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1", "PIP_NO_CACHE_DIR": "1"}
    # To pip, a false value here turns isolation off.
    offline |= {"PIP_NO_BUILD_ISOLATION": "0"}
    # A git hook's variables would point git at this checkout.
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("GIT_", "PYTHONPATH"))}
    done = subprocess.run(
        command, cwd=cwd, env=inherited | offline | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Environment:
    def __init__(self, folder):
        venv.create(folder, symlinks=True)
        self.folder, self.bin = folder, folder / "bin"
        self.packages = next(folder.glob("lib/*/site-packages"))
        # Python reads no .pth file in a folder that one names, so the editable caulk stays out.
        (self.packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        (self.bin / "pip").write_text('#!/bin/sh\nexec "${0%/*}/python" -m pip "$@"\n')
        (self.bin / "pip").chmod(0o755)

    def run(self, program, *arguments, cwd=None):
        path = f"{self.bin}{os.pathsep}{os.environ['PATH']}"
        return run(program, *arguments, cwd=cwd or self.folder, PATH=path)

    def install(self, url, *, origin=None):
        """`origin` is how a new project should spell `url`."""
        self.run("pip", "install", "--no-deps", "--ignore-installed", url)
        self.origin = origin or url
        return self

    def new(self, project):
        self.run("caulk", "new", project)
        return project


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], [*author, "commit", "--message=caulk"]):
        run("git", *step, cwd=folder, GIT_CONFIG_GLOBAL=os.devnull)
    return folder


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    [wheel] = folder.iterdir()
    return Environment(folder / "venv").install(wheel.as_uri())


@pytest.fixture(scope="module")
def from_git(tmp_path_factory, repository):
    commit = run("git", "rev-parse", "HEAD", cwd=repository).strip()
    origin = f"git+file://localhost{repository}@{commit}"
    environment = Environment(tmp_path_factory.mktemp("git"))
    return environment.install(f"git+file://{repository}", origin=origin)


@pytest.fixture(params=["from_wheel", "from_git"])
def installed(request):
    return request.getfixturevalue(request.param)


def test_an_install_runs_the_example(installed, control_plane, namespace, tmp_path):
    imported = installed.run("python", "-c", "import caulk; print(caulk.__file__)")
    assert Path(imported.strip()) == installed.packages / "caulk/__init__.py"
    assert (installed.packages / "caulk/py.typed").exists()

    for name in ("website.py", "website.yaml"):
        shutil.copy(ROOT / "examples" / name, tmp_path)
    control_plane.install(definitions(website.app))
    kubeconfig = json.loads(control_plane.kubeconfig.read_text())
    kubeconfig["contexts"][0]["context"]["namespace"] = namespace
    (tmp_path / "config").write_text(json.dumps(kubeconfig))
    line = f"caulk run website.py --apply website.yaml --once --kubeconfig config -n {namespace}"
    made = installed.run(*line.split(), cwd=tmp_path)
    assert made.startswith(f"Website {namespace}/hello  waiting: Deployment hello-")
    assert re.findall(r"─ (\w+)", made) == ["ConfigMap", "Deployment", "Service"]


def test_a_new_project_depends_on_where_caulk_came_from(installed, tmp_path):
    text = (installed.new(tmp_path / "backup") / "pyproject.toml").read_text()
    project = tomllib.loads(text)["project"]
    assert project["dependencies"] == [f"caulk @ {installed.origin}"]
    assert project["optional-dependencies"]["test"] == [f"caulk[test] @ {installed.origin}"]


def test_a_new_project_passes_its_test(from_wheel, tmp_path):
    project = from_wheel.new(tmp_path / "test")  # the name most likely to confuse pytest
    report = from_wheel.run("python", "-m", "pytest", "-W", "error", cwd=project)
    assert " 1 passed in " in report


@pytest.mark.long
def test_the_steps_of_a_new_dockerfile_give_an_operator_that_loads(from_git, tmp_path):
    """A folder and an environment stand in for the image, so no container engine is needed."""
    project = from_git.new(tmp_path / "backup")
    [module] = project.glob("*.py")
    module.chmod(0o600)  # as under a strict umask
    dockerfile = (project / "Dockerfile").read_text().replace("\\\n", "")
    from_git.run("sh", "-c", re.search(r"^# +(pip wheel .*)", dockerfile, re.M)[1], cwd=project)

    image = Environment(tmp_path / "image")
    (workdir := tmp_path / "app").mkdir()
    steps = dict(re.findall(r"^([A-Z]+) (.*)", dockerfile, re.M))
    program, command, target = json.loads(steps["ENTRYPOINT"])
    assert (steps["USER"], program, command) == ("65532:65532", "caulk", "run")
    assert steps["COPY"] == ". ./"

    def build():
        shutil.rmtree(workdir)
        (workdir / "wheels").mkdir(parents=True)
        for pattern in re.findall(r"^!(.*)", (project / ".dockerignore").read_text(), re.M):
            for each in project.glob(pattern):
                copy = shutil.copytree if each.is_dir() else shutil.copy
                copy(each, workdir / each.relative_to(project))
        image.run("sh", "-c", steps["RUN"], cwd=workdir)
        # OpenShift runs it as a user of its choosing.
        assert all(each.stat().st_mode & stat.S_IROTH for each in workdir.rglob("*.py"))
        return image.run(image.bin / program, "manifests", target, cwd=workdir)

    assert "name: backups.example.com" in build()

    (package := module.with_suffix("")).mkdir()
    module.rename(package / "controller.py")
    (package / "__init__.py").write_text("from .controller import app")
    assert "name: backups.example.com" in build()
