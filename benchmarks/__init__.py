"""What caulk costs, measured from outside and beside its peers. See docs/benchmarks.md."""
