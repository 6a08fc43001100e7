"""The kind that every benchmark's operator reconciles."""

import caulk


class WidgetSpec(caulk.Model):
    message: str
    child: bool = True
    """Whether the Widget asks for a ConfigMap as well as a status."""


class WidgetStatus(caulk.Model):
    message: str = ""
    """The last one that was acted on."""
    found: str = ""
    """What the operator read or made, for the harness to check."""


class Widget(caulk.Resource, api="bench.example.com/v1", define=True):
    spec: WidgetSpec
    status: WidgetStatus
