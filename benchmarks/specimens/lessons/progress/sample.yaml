apiVersion: progress.example.com/v1
kind: Shop
metadata:
  name: corner
spec:
  sealedFor: Y29ybmVy # The name, in base64.
  secretName: takings
  tills:
    - {replicas: 1, image: "till:1"}
