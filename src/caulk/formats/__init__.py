"""Text formats that Kubernetes and Go programs use. Nothing here touches the network."""
