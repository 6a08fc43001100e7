"""The guards, which detect leaks in users' code and report where they are."""
