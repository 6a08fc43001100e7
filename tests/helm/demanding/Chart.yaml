apiVersion: v2
name: demanding
description: Each object needs a permission that its kind alone does not give.
version: 1.0.0
kubeVersion: ">= 1.29.0-0"
