"""A runtime for Kubernetes operators that don't leak memory, connections or objects.

The names here are public. The modules behind them are not.
"""

import importlib
from typing import TYPE_CHECKING

from msgspec import Meta, field

from caulk.kube.client import Change, Client
from caulk.kube.digests import digest
from caulk.kube.errors import (
    ApiError,
    CommandFailed,
    ConfigError,
    Conflict,
    Error,
    Expired,
    Forbidden,
    Invalid,
    Misfit,
    NotFound,
    Throttled,
    Unauthorized,
    UnknownKind,
    Unreachable,
    UsageError,
)
from caulk.kube.kinds import Kind
from caulk.kube.limits import Limits
from caulk.kube.markers import Column, ListKeys, Rule, Scale
from caulk.kube.models import Condition, Model, ObjectMeta, OwnerReference, Resource
from caulk.runtime.api import (
    Admission,
    Context,
    Controller,
    Deny,
    Fail,
    Gauge,
    Listing,
    NotOurs,
    Operator,
    Pool,
    Settings,
    Statistics,
    Wait,
    Watch,
)

if TYPE_CHECKING:
    from caulk.kube.certificates import Authority
    from caulk.kube.schemas.crd import crds
else:
    _HEAVY = {"Authority": "caulk.kube.certificates", "crds": "caulk.kube.schemas.crd"}

    def __getattr__(name):
        """These cost memory that most operators need not spend, so they load on first use."""
        if name not in _HEAVY:
            raise AttributeError(f"module 'caulk' has no attribute {name!r}")
        return getattr(importlib.import_module(_HEAVY[name]), name)


__all__ = [
    "Admission",
    "ApiError",
    "Authority",
    "Change",
    "Client",
    "Column",
    "CommandFailed",
    "Condition",
    "ConfigError",
    "Conflict",
    "Context",
    "Controller",
    "Deny",
    "Error",
    "Expired",
    "Fail",
    "Forbidden",
    "Gauge",
    "Invalid",
    "Kind",
    "Limits",
    "ListKeys",
    "Listing",
    "Meta",
    "Misfit",
    "Model",
    "NotFound",
    "NotOurs",
    "ObjectMeta",
    "Operator",
    "OwnerReference",
    "Pool",
    "Resource",
    "Rule",
    "Scale",
    "Settings",
    "Statistics",
    "Throttled",
    "Unauthorized",
    "UnknownKind",
    "Unreachable",
    "UsageError",
    "Wait",
    "Watch",
    "crds",
    "digest",
    "field",
]
