apiVersion: charts.example.com/v1alpha1
kind: Greeter
metadata:
  name: hello
spec:
  greeting: Hello from a chart
  replicas: 2
