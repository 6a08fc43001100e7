"""The author's declarations, as plain data. Nothing here runs, or talks to a server."""
