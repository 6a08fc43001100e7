"""The controllers beneath a topology: from the Cluster down to each Machine."""
