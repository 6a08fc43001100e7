apiVersion: postgres.example.com/v1
kind: Server
metadata:
  name: main
spec:
  replicas: 2
  settings:
    work_mem: 8MB
  deletionPolicy: Delete
---
apiVersion: postgres.example.com/v1
kind: LoginRole
metadata:
  name: clerk
spec:
  server: main
---
apiVersion: postgres.example.com/v1
kind: Database
metadata:
  name: shop
spec:
  server: main
  owner: clerk
  deletionPolicy: Delete
