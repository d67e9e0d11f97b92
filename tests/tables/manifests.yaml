# The manifests that property tests start from: see src/yaml/samples.rs.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: podinfo-dev
  annotations: {argocd.argoproj.io/sync-wave: "3"}
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  source:
    repoURL: git@github.com:acme/platform.git
    helm:
      valueFiles: [values.yaml, values-dev.yaml]
      parameters: [{name: region, value: "no"}, {name: version, value: "1.10"}]
  syncPolicy:
    automated: {}
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
    retry: {limit: 10, backoff: {duration: 5s, factor: 2}}
  ignoreDifferences:
    - {group: apps, kind: Deployment, jsonPointers: [/spec/replicas]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: argocd-cm, labels: {team: plätform}}
data:
  timeout.reconciliation: 180s
  health.lua: "local hs = {}\nif obj.status then\n  -- ready # or not\nend\nreturn hs\n"
  url: null
---
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [namespace.yaml, "https://example.com/install.yaml?ref=v3"]
components: []
patches:
  - {path: cm-patch.yaml, options: {allowNameChange: true}}
  - {path: rbac-patch.yaml, target: {labelSelector: "app in (a, b)"}}
---
extends: ["config:recommended"]
packageRules:
  - {description: Providers move together, matchManagers: [crossplane], automerge: false}
  - {description: One minor at a time, separateMultipleMinor: true}
