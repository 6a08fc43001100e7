"""The objects that an operator caches, and the watches that keep them current."""
