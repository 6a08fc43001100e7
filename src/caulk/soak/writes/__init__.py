"""The parts of the phase `writes`, which injects a fault at each write of a sample's life."""
