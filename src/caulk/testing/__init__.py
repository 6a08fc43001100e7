"""pytest fixtures for operators."""
