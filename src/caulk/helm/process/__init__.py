"""Running the Helm program."""
