"""Prints the lowest version that pyproject.toml allows of each dependency, as pip constraints."""

import re
import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
for requirements in (project["dependencies"], *project["optional-dependencies"].values()):
    for requirement in requirements:
        if bound := re.match(r"([-\w]+)>=([\d.]+)", requirement):
            print(f"{bound[1]}=={bound[2]}")
        elif not requirement.startswith(f"{project['name']}["):
            sys.exit(f"give {requirement} a lower bound in pyproject.toml, as NAME>=VERSION")
