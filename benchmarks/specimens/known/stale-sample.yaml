apiVersion: specimen.example.com/v1
kind: Widget
metadata:
  name: sprocket
  namespace: team-a
  annotations:
    kopf.zalando.org/migrate: '{"started": "2021-04-01T00:00:00", "purpose": "create", "retries": 1}'
spec:
  size: 1
