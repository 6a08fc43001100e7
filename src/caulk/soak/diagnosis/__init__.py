"""Looks for leaks in an operator that cannot be given work, and so can only suspect them."""
