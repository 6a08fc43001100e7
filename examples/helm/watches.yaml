# caulk helm run --sandbox --apply config --once
- group: charts.example.com
  version: v1alpha1
  kind: Greeter
  chart: greeter
  overrideValues:
    image: '{{ "$GREETER_IMAGE" | default "nginxinc/nginx-unprivileged:1.29-alpine" }}'
