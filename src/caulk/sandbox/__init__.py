"""A real control plane on loopback, and instruments to put around it."""
