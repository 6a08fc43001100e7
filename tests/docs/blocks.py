"""The Python in the docs, and which test runs each piece of it."""

import ast
import inspect
import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

import caulk

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCKS = [
    (page.stem, text)
    for page in PAGES
    for text in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
]
claimed = set()


class Block:
    def __init__(self, page, phrase):
        found = [block for block in BLOCKS if block[0] == page and phrase in block[1]]
        assert len(found) == 1, f"{len(found)} blocks of {page} hold {phrase!r}"
        claimed.add(found[0])
        self.page, self.text = found[0]

    async def run(self, **given):
        """Runs it as a module, among the names that its page takes for granted."""
        name = f"docs.{self.page}"
        module = sys.modules[name] = ModuleType(name)
        vars(module).update({"caulk": caulk, **given})
        code = compile(self.text, name, "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        if inspect.iscoroutine(work := eval(code, vars(module))):
            await work
        return module


def runs(page, phrase, name="block"):
    """Gives a test the block of that page which holds the phrase."""
    return pytest.mark.parametrize(name, [Block(page, phrase)], ids=[page])
