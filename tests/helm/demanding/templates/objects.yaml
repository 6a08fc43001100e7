{{- if gt .Values.replicas 1.0 }}
apiVersion: new.tests.caulk.dev/v1
kind: Mouse
metadata: {name: jerry}
{{- end }}
---
{{- if .Capabilities.APIVersions.Has "v1/LimitRange" }}
kind: LimitRange
apiVersion: v1
metadata: {name: by-capability}
{{- end }}
# {{ len (lookup "v1" "ResourceQuota" .Release.Namespace "") }}
