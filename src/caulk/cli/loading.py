"""Importing the user's operator, from a file or from a module of a package."""

import importlib.machinery
import importlib.util
import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from caulk.kube.errors import Error, UsageError
from caulk.runtime.api.operator import Operator
from caulk.runtime.process.launch import being_imported

_MANIFESTS = (".yaml", ".yml", ".json")
_RELATIVE_IMPORT = re.compile(rb"^[ \t]*from[ \t]+\.[\w.]*[ \t]+import\b", re.MULTILINE)


def load_operator(target: str | Path) -> Operator:
    """Returns the operator that ``FILE``, ``package.module`` or either with ``:NAME`` names."""
    return load_module(target)[0]


def load_module(target: str | Path) -> tuple[Operator, ModuleType, str]:
    """Returns the operator, the module that holds it, and its name there."""
    where, attribute = str(target), "app"
    before, colon, after = where.rpartition(":")
    if colon and after.isidentifier() and not os.path.exists(where):  # noqa: PTH110 (never raises)
        where, attribute = before, after
    path = Path(where).absolute()
    if os.path.isfile(path / "__init__.py"):  # noqa: PTH113 (never raises)
        return _find(_import_in_package(path / "__init__.py"), path.name, attribute)
    is_name = all(map(str.isidentifier, where.split("."))) and not where.lower().endswith(".py")
    if is_name and not os.path.isfile(path) and path.suffix not in _MANIFESTS:  # noqa: PTH113
        return _find(_import(where, Path.cwd()), where, attribute)
    source = _source(path)
    if _RELATIVE_IMPORT.search(source) and path.with_name("__init__.py").exists():
        return _find(_import_in_package(path), path.name, attribute)
    return _find(_run_file(path, source), path.name, attribute)


def _run_file(path: Path, source: bytes) -> ModuleType:
    """The file's folder becomes importable, as when Python runs a script."""
    name = _module_name(path)
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.parent))
    with _importing(path.name, path.parent):
        # The source is compiled directly, so that no .pyc file is written, as for a script.
        exec(loader.source_to_code(source, path), vars(module))
    return module


def _import_in_package(file: Path) -> ModuleType:
    file = file.parent.resolve() / file.name
    root = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
    parts = file.relative_to(root).with_suffix("").parts
    return _import(".".join(parts).removesuffix(".__init__"), root)


def _import(name: str, root: Path) -> ModuleType:
    """Imports as ``python -m`` does when it is run in `root`."""
    top = name.partition(".")[0]
    local = importlib.machinery.PathFinder.find_spec(top, [str(root)])
    other = getattr(sys.modules.get(top), "__spec__", None)
    if local and local.origin and other and other.origin != local.origin:
        raise UsageError(
            f"cannot load {name}: caulk uses another module called {top}; rename yours"
        )
    sys.path.insert(0, str(root))
    with _importing(name, root):
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise
            raise UsageError(
                f"there is no such file, and no module {error.name} in {root} or installed"
            ) from None


@contextmanager
def _importing(name: str, folder: Path) -> Iterator[None]:
    reset = being_imported.set(True)
    try:
        yield
    except (Exception, SystemExit) as error:
        raise UsageError(f"cannot load {name}: {_explain(error, folder)}") from None
    finally:
        being_imported.reset(reset)


def _find(module: ModuleType, name: str, attribute: str) -> tuple[Operator, ModuleType, str]:
    if isinstance(app := getattr(module, attribute, None), Operator):
        return app, module, attribute
    if others := [key for key, value in vars(module).items() if isinstance(value, Operator)]:
        raise UsageError(
            f"{name} has no `{attribute}`: rename `{others[0]}` to that, or give {name}:{others[0]}"
        )
    if hasattr(module, attribute):
        found = type(app).__name__
        raise UsageError(f"`{attribute}` in {name} is of type {found}, not a caulk.Operator")
    raise UsageError(f'{name} has no `{attribute}`: add {attribute} = caulk.Operator("name")')


def _source(path: Path) -> bytes:
    if path.suffix.lower() in _MANIFESTS:
        raise UsageError(f"{path.name} is not an operator's Python file: manifests follow --apply")
    try:
        source = path.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if (at := source.find(0)) >= 0:
        line = source.count(b"\n", 0, at) + 1
        raise UsageError(f"{path}:{line}: holds a null byte, as UTF-16 does; save it as UTF-8")
    return source


def _module_name(path: Path) -> str:
    """Picks a module name, so that operator.py or redis.py does not hide the real module."""
    name = path.stem
    if not name.isidentifier() or name in sys.modules:
        return "__operator__"
    other = importlib.util.find_spec(name)
    return name if other is None or other.origin == str(path) else "__operator__"


def _explain(error: BaseException, folder: Path) -> str:
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}:{error.lineno}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [
        frame
        for frame in frames
        if Path(frame.filename).is_relative_to(folder)
        and "site-packages" not in frame.filename
        and not Path(frame.filename).is_relative_to(Path(__file__).parents[1])
    ]
    where = f"{own[-1].filename}:{own[-1].lineno}: " if own else ""
    what = str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"
    if isinstance(error, ModuleNotFoundError):
        what += f"; install it for {sys.executable}"
    elif isinstance(error, ImportError) and "no known parent package" in what:
        what += "; put an __init__.py beside it, or name it as package.module:app"
    return where + what
