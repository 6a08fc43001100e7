apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name | quote }}
data:
  index.html: {{ required "a greeting is required" .Values.greeting | html | quote }}
