"""Cluster API's topology, machines and in-memory provider, and a scale test of them."""
