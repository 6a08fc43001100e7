apiVersion: example.com/v1alpha1
kind: Schedule
metadata:
  name: backup
spec:
  at: "03:30"
  image: busybox:1.37
  command: [echo, backing up]
---
apiVersion: example.com/v1
kind: Schedule
metadata:
  name: report
spec:
  hour: 7
  image: busybox:1.37
  command: [echo, good morning]
