"""Descriptions of classes and fields. Python drops a field's docstring, so it comes from source."""

import ast
import inspect
from functools import lru_cache
from itertools import pairwise


def class_doc(cls: type) -> str:
    doc = inspect.cleandoc(vars(cls).get("__doc__") or "").strip()
    if _from_lightkube(cls):
        # In full, a pod template's descriptions outgrow what `kubectl apply` can record.
        return " ".join(doc.partition("**parameters**")[0].split()).partition(". ")[0]
    return doc


def field_docs(cls: type) -> dict[str, str]:
    """The string after each field, inherited ones included. Classes without source give none."""
    return {name: doc for base in reversed(cls.__mro__) for name, doc in _own_docs(base).items()}


@lru_cache(maxsize=1024)
def _own_docs(cls: type) -> dict[str, str]:
    """Reads a class's own field docstrings. It is cached, as finding the source parses a file."""
    docs: dict[str, str] = {}
    for statement, following in pairwise(_body(cls)):
        match statement, following:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(doc))):
                docs[name] = inspect.cleandoc(doc).strip()
    return docs


def _body(cls: type) -> list[ast.stmt]:
    if _from_lightkube(cls):
        return []
    try:
        source = inspect.getsource(cls)
        # The source is wrapped, because dedenting fails if a string has an unindented line.
        tree = ast.parse(f"if True:\n{source}" if source[0].isspace() else source)
    except (OSError, TypeError, SyntaxError):
        return []
    return next((node.body for node in ast.walk(tree) if isinstance(node, ast.ClassDef)), [])


def _from_lightkube(cls: type) -> bool:
    return cls.__module__.startswith("lightkube.")
