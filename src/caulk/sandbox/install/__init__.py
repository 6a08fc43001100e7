"""Runs an operator from its installation files, as its pod would run, confined to the sandbox."""

from caulk.sandbox.install.container import Container
from caulk.sandbox.install.installation import Installation
from caulk.sandbox.install.namespaces import confined, enter
from caulk.sandbox.install.program import Program
from caulk.sandbox.install.rendering import read_installation

__all__ = ["Container", "Installation", "Program", "confined", "enter", "read_installation"]
