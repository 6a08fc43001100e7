"""From a Cluster's topology and its class to the objects beneath it."""
