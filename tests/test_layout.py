"""Rules for the layout of `src/` that the layer check cannot state."""

import graphlib
import re
from collections import Counter
from pathlib import Path

import grimp

import caulk

# Both classes of each name are public, or else one is named after a Kubernetes kind.
SHARED_NAMES = {"Cluster": 3, "ClusterSpec": 2, "Config": 2, "Resource": 2}


def test_no_imports_form_a_circle():
    """The layer check compares only siblings, so it misses a circle through an `__init__.py`."""
    graph = grimp.build_graph("caulk", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("caulk.managed.provider") < order.index("caulk.managed")


def test_each_class_has_a_name_of_its_own():
    names = Counter(
        name
        for file in Path(caulk.__file__).parent.rglob("*.py")
        for name in re.findall(r"^class ([A-Z]\w*)", file.read_text(), re.MULTILINE)
    )
    assert {name: count for name, count in names.items() if count > 1} == SHARED_NAMES
