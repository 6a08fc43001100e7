"""Which server to talk to, and as whom."""
