"""``/debug/``: what a running operator holds, and where in the code."""
