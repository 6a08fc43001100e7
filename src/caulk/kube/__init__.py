"""One API server: how to reach it, what it serves, and how to read, write and watch that."""
