"""Where measurements come from.

A module defines its `Signal` constants and a `SignalSource` that reads them, which
`caulk.soak.instruments` attaches. `failures`, `stacks`, `pprof` and `web` are helpers.
"""
