"""The HTTP servers through which an operator reports on itself: probes, metrics and debugging."""
