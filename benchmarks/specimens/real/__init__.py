"""Other people's operators: how each is soaked, and what is true of it."""
