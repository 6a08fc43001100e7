"""The in-memory provider: simulated hosts, and an API server for each cluster's Nodes."""
