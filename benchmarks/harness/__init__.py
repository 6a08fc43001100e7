"""What every benchmark stands on: a cluster, processes to measure, and figures to report."""
