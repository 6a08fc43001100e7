"""The operator that a watches.yaml describes, as operator-sdk would run it."""
