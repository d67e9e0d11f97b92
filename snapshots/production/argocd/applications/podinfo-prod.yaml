apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: podinfo-prod
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - clusters:
        selector:
          matchLabels:
            tier: prod
  syncPolicy:
    # A cluster that loses its label keeps its workloads.
    preserveResourcesOnDeletion: true
  template:
    metadata:
      name: "podinfo-prod-{{ .nameNormalized }}"
    spec:
      project: apps-prod
      source:
        repoURL: https://github.com/acme/platform.git
        targetRevision: main
        path: apps/podinfo
        helm:
          releaseName: podinfo
          valueFiles:
            - values-prod.yaml
            - "clusters/prod/{{ .name }}.yaml"
          ignoreMissingValueFiles: true
      destination:
        server: "{{ .server }}"
        namespace: podinfo-prod
      syncPolicy:
        automated:
          prune: true
          selfHeal: true
        syncOptions:
          - CreateNamespace=true
        retry:
          limit: -1
          refresh: true
          backoff:
            duration: 5s
            factor: 2
            maxDuration: 1m
