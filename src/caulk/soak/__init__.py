"""Finds leaks in anybody's operator.

`run` puts an operator on a `rig` and takes it through the `phases`. Most repeat one piece of work
in `rounds`, read the `signals` in between, and leave it to `growth` to say what keeps growing.
`diagnose` asks the same of an operator that it can only look at. Both end in a `report`.
"""
