"""Where measurements come from. Each module but `stacks`, `pprof` and `web` has one `Source`."""
