"""The functions that the API server calls: to validate, to default and to convert objects."""
