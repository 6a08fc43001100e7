apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name | quote }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      example.com/greeter: {{ .Release.Name | quote }}
  template:
    metadata:
      labels:
        example.com/greeter: {{ .Release.Name | quote }}
    spec:
      containers:
        - name: server
          image: {{ .Values.image | quote }}
          volumeMounts:
            - {name: page, mountPath: /usr/share/nginx/html}
      volumes:
        - name: page
          configMap:
            name: {{ .Release.Name | quote }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name | quote }}
spec:
  selector:
    example.com/greeter: {{ .Release.Name | quote }}
  ports:
    - {name: http, port: 80, targetPort: 8080}
