apiVersion: v1
kind: Secret
metadata:
  name: storage
  labels:
    example.com/storage-account: "true"
stringData:
  url: http://127.0.0.1:9000
  token: change-me
---
apiVersion: example.com/v1
kind: Bucket
metadata:
  name: photos
spec:
  account: storage
  quota: 50
