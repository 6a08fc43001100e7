"""The scale test: many clusters through their whole life, watched for duplicates and leaks."""
