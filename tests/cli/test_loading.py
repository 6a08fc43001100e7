import sys

import pytest

import caulk
from caulk.cli.loading import load_operator

APP = 'import caulk\napp = caulk.Operator("loaded")\n'


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])

    def load(source, name="mine.py"):
        (tmp_path / name).write_bytes(source if isinstance(source, bytes) else source.encode())
        return load_operator(tmp_path / name)

    yield load
    for name, module in [*sys.modules.items()]:
        if str(tmp_path) in str(vars(module).get("__file__")):
            del sys.modules[name]


@pytest.mark.parametrize("name", ["my operator.py", "op.v2.py", "OP.PY", "оператор.py", "op"])
def test_a_file_may_have_any_name(load, name, tmp_path):
    assert load(APP, name).name == "loaded"
    assert [each.name for each in tmp_path.iterdir()] == [name]


def test_a_file_saved_on_windows(load):
    assert load(APP.replace("\n", "\r\n").encode("utf-8-sig")).name == "loaded"


def test_a_file_imports_its_neighbours(load, tmp_path):
    (tmp_path / "neighbour.py").write_text(APP)
    assert load("from neighbour import app").name == "loaded"


def test_a_file_named_after_a_library_still_imports_that_library(load, tmp_path):
    (libraries := tmp_path / "libraries").mkdir()
    (libraries / "somedb.py").write_text('NAME = "library"')
    sys.path.append(str(libraries))
    source = "import caulk, somedb\napp = caulk.Operator(somedb.NAME)"
    assert load(source, "somedb.py").name == "library"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\ndef f(:\n", r"mine\.py:2: invalid syntax"),
        ("import json\n\njson.loads('{')", r"mine\.py:3: JSONDecodeError"),
        ("import caulk\ncaulk.Operator('A b')", r"mine\.py:2: 'A b' cannot name an operator"),
        ("raise SystemExit(0)", r"mine\.py:1: SystemExit"),
        (APP.encode("utf-16"), r"mine\.py:1: .* save it as UTF-8"),
        (APP.replace("app", "operator"), "rename `operator`"),
        (f"{APP}\napp.run()", r"mine\.py:\d+: put app.run\(\) under"),
        ("app = 3", "`app` in mine.py is of type int, not a caulk.Operator"),
    ],
)
def test_a_wrong_file_is_explained(load, source, message):
    with pytest.raises(caulk.UsageError, match=message):
        load(source)


def test_a_manifest_in_the_operators_place(load):
    with pytest.raises(caulk.UsageError, match="manifests follow --apply"):
        load("kind: Website", "website.yaml")


@pytest.fixture
def package(load, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shop" / "inner").mkdir(parents=True)
    files = {
        "__init__": "from .parts import app",
        "parts": APP,
        "broken": "from . import parts\nimport absent",
        "inner/__init__": "",
        "inner/main": "from ..parts import app\nother = app",
    }
    for name, source in files.items():
        (tmp_path / "shop" / f"{name}.py").write_text(source)


@pytest.mark.parametrize(
    "target",
    [
        *("shop", "shop/", "shop:app", "shop.parts", "shop.inner.main:other"),
        *("shop/inner/main.py", "shop/inner/main.py:other", "shop/__init__.py"),
    ],
)
def test_a_package_with_relative_imports(package, target):
    assert load_operator(target) is sys.modules["shop.parts"].app


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("shop.absent:app", "no such file, and no module shop.absent"),
        ("shop.broken", r"broken.py:2: ModuleNotFoundError: No module named 'absent'"),
        ("shop.parts:mine", "has no `mine`: rename `app` to that, or give shop.parts:app"),
        ("absent.py", "absent.py: No such file"),
    ],
)
def test_a_wrong_module_is_explained(package, target, message):
    with pytest.raises(caulk.UsageError, match=message):
        load_operator(target)


def test_a_package_named_after_a_module_in_use_is_refused(package, tmp_path):
    (tmp_path / "shop").rename(tmp_path / "operator")
    with pytest.raises(caulk.UsageError, match="another module called operator"):
        load_operator("operator.parts:app")


def test_a_relative_import_outside_a_package(load):
    with pytest.raises(caulk.UsageError, match=r"put an __init__\.py beside it"):
        load("from . import parts")
