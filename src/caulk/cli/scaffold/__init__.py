"""Projects to start from: their names, their dependency on caulk, and their files."""
