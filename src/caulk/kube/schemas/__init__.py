"""From Resource classes to CRDs. Only commands that print or install them import this."""
