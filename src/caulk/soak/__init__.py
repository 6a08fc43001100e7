"""Finds leaks in anybody's operator."""
