"""What an operator remembers of a cluster, and how it hears of changes."""
