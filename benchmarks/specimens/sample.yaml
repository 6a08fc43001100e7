apiVersion: specimen.example.com/v1
kind: Widget
metadata:
  name: sprocket
  namespace: team-a
spec:
  size: 1
