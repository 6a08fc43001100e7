"""Real releases with known leaks, and those that fixed them."""
