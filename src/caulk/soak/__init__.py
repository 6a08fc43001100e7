"""Finds leaks in anybody's operator.

`run` starts an operator in a `harness` and takes it through the `phases`. Most phases repeat one
piece of work in `rounds` and read the `signals` in between, and `growth` decides what keeps
growing. `diagnosis` does the same for an operator that it can only observe. Both end in a `report`.
"""
