"""The public faces. Each checks its arguments and hands the work to a layer below."""

from caulk.runtime.api.context import Context
from caulk.runtime.api.controller import Controller
from caulk.runtime.api.gauge import Gauge
from caulk.runtime.api.operator import Operator
from caulk.runtime.api.pool import Pool
from caulk.runtime.spec.kinds import Watch
from caulk.runtime.spec.outcomes import Fail, NotOurs, Wait
from caulk.runtime.spec.settings import Settings
from caulk.runtime.spec.webhooks import Admission, Deny
from caulk.runtime.state.statistics import Statistics
from caulk.runtime.verbs.listing import Listing

__all__ = [
    "Admission",
    "Context",
    "Controller",
    "Deny",
    "Fail",
    "Gauge",
    "Listing",
    "NotOurs",
    "Operator",
    "Pool",
    "Settings",
    "Statistics",
    "Wait",
    "Watch",
]
