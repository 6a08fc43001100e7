"""A chart's release for each object of a controller, kept by the real Helm.

The names here are public. The modules behind them are not.
"""

from caulk.helm.errors import ReleaseError
from caulk.helm.library import Chart, Helm, Release

__all__ = ["Chart", "Helm", "Release", "ReleaseError"]
