"""``/metrics``: read from the runtime's tallies at each scrape, so nothing here goes stale."""
