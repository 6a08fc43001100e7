"""The phases of a run. Those with the least going on come first, so they name a leak's cause."""
