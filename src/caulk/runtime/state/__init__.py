"""The state that a running operator keeps between passes, in memory and on its objects."""
