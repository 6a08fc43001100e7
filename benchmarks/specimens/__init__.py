"""Operators for the soak tester: two with a switch per leak, and real ones that leaked."""
