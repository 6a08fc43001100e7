"""Nodes without containers: the real scheduler and controllers, and a simulated kubelet."""
