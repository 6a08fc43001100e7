"""Where measurements come from.

A module defines its `Signal` constants and a `SignalSource` that reads them, which
`caulk.soak.instruments` attaches. `bounded`, `failures`, `frames`, `stacks`, `pprof` and `web`
are helpers.
"""
