"""What the author has declared, as plain data. Nothing here runs, or talks to a server."""
