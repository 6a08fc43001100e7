"""Crossplane-style providers: objects in Kubernetes that stand for resources outside it.

The names here are public. The modules behind them are not.
"""

from caulk.managed.external import External, Observation, Refused, Use
from caulk.managed.models import (
    Config,
    ConfigSpec,
    Ref,
    Resource,
    SecretKey,
    Selector,
    Spec,
)
from caulk.managed.provider import Provider
from caulk.managed.references import Reference

__all__ = [
    "Config",
    "ConfigSpec",
    "External",
    "Observation",
    "Provider",
    "Ref",
    "Reference",
    "Refused",
    "Resource",
    "SecretKey",
    "Selector",
    "Spec",
    "Use",
]
