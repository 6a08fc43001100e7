"""Guards, which notice when users' code leaks, and say where."""
