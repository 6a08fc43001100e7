"""Operators, controllers and passes."""
