"""The phases of a run. `caulk.soak.phase_order` lists them in order."""
