apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    example.com/accepts-mirrors: "true"
    tier: web
---
apiVersion: v1
kind: Namespace
metadata:
  name: ledger
  labels:
    example.com/accepts-mirrors: "true"
    tier: batch
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: theme
  labels:
    example.com/mirror: "true"
  annotations:
    example.com/mirror-to: tier=web
data:
  colour: teal
