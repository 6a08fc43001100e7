"""Seeded objects to fill a cluster with."""
