"""The operator runtime. docs/architecture.md explains its layers, of which `api` is the top."""
