{{- if .Values.refuse }}{{ fail (print "refusing " .Values.refuse) }}{{ end }}
{{- if not .Values.empty }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name | quote }}
data:
  text: {{ .Values.text | quote }}
  {{- with .Values.numbers }}
  numbers: {{ print . | toJson }}
  {{- end }}
  {{- if .Values.random }}
  random: {{ randAlphaNum 20 | quote }}
  {{- end }}
  {{- with .Values.look }}
  found: {{ lookup "v1" "ConfigMap" $.Release.Namespace . | dig "data" "text" "nothing" | quote }}
  {{- end }}
  {{- with .Values.api }}
  served: {{ $.Capabilities.APIVersions.Has . | quote }}
  {{- end }}
{{- end }}
{{- range .Values.objects }}
---
{{ toYaml . }}
{{- end }}
