# A start: replace it with the app's own manifests.
apiVersion: v1
kind: ConfigMap
metadata:
  name: billing
data:
  greeting: "{{ .Values.greeting }}"
