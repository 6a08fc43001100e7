"""One run of an operator, from its start to its stop."""
