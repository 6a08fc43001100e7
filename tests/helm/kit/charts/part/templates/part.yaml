{{- with .Values.text }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: part
data:
  text: {{ quote . }}
{{- end }}
