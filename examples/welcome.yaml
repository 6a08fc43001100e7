apiVersion: v1
kind: ConfigMap
metadata:
  name: guests
data:
  Ada: ""
  Grace: ""
---
apiVersion: example.com/v1
kind: Welcome
metadata:
  name: party
spec:
  guestList: guests
