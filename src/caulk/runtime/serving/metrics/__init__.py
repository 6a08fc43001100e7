"""``/metrics``, which is read from the runtime's counters at each scrape and so is never stale."""
