"""Cluster API's kinds, as far as they are used here, and the conventions that they share."""
