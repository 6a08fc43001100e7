"""Takes other people's charts through their life, with `caulk helm` and with plain Helm."""
