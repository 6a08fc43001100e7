"""The public face of a gauge."""

from caulk.runtime.api.context import Context
from caulk.runtime.spec.faces import unwrap
from caulk.runtime.spec.gauge import GaugeSpec


class Gauge:
    """A number about each object, which goes when its object does. Made by `Operator.gauge`."""

    def __init__(self, spec: GaugeSpec) -> None:
        self._inner = spec
        self.name = spec.name

    def set(self, ctx: Context, value: float, /, **labels: str) -> None:
        """Sets the gauge for the pass's object.

        The value stays until a later pass that does not set it either succeeds or sets other
        series.
        """
        unwrap(ctx).scope.set_gauge(self._inner, value, labels)
