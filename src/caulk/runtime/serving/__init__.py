"""What an operator serves over HTTP about itself: probes, metrics and debugging."""
