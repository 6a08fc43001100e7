"""Crossplane packages of providers: their metadata, their image, and the rights that they get."""
