# What a run does to files around the merge. `Run` in run.rs explains the keys.
spec: |
  format: 1
  name: platform
  repo: {url: https://github.com/acme/platform.git}
  environments: {dev: {}, prod: {}}
  apps:
    notes: {kind: manifests}
    shop: {kind: kustomize}
    web:
      chart: {repo: https://charts.acme.example, name: nginx, version: 1.2.0}

cases:
  a write-once file that was deleted stays deleted:
    - {delete: [&notes apps/notes/configmap.yaml], absent: [*notes]}
  a write-once file is not written beside the user's own:
    - write: {apps/own/job.yaml: "kind: Job\n"}
      set: [apps.own.kind=manifests]
      absent: [apps/own/configmap.yaml]
  a write-once file moves with its Application, and keeps its edits:
    - edit: {*notes : {"metadata:": "# mine\nmetadata:"}}
      set: [layout.notes.path=texts]
      contains: {texts/configmap.yaml: "# mine"}
      absent: [*notes]
  a deleted write-once file does not come back in a new folder:
    - {delete: [*notes], set: [layout.notes.path=texts], absent: [texts/configmap.yaml]}
  nor does one of a kustomize base, which lies beside the synced folder:
    - delete: [apps/shop/base/configmap.yaml]
      set: [layout.shop.path=store]
      contains: {store/base/kustomization.yaml: resources}
      absent: [store/base/configmap.yaml]

  restoring a file drops its edits and keeps its pin:
    - edit: {&web apps/web/Chart.yaml: {1.2.0: "1.3.0 # mine"}}
      restore: [*web]
      contains: {*web : "version: 1.3.0\n"}
  restoring a folder brings back what was deleted:
    - {delete: [*notes], restore: [apps/notes], contains: {*notes : ConfigMap}}
  restoring a moved file moves it back:
    - rename: {&root argocd/root.yaml: argocd/top.yaml}
      restore: [argocd/top.yaml]
      contains: {*root : Application}
      absent: [argocd/top.yaml]
  only a generated file can be restored:
    - {write: {own.yaml: "a: 1\n"}, restore: [own.yaml], error: is not a generated file}

  a value that was set by hand stays after the render has agreed with it:
    - {edit: {*root : {"targetRevision: main": "targetRevision: next"}}, set: [repo.branch=next]}
    - {set: [repo.branch=main], contains: {*root : "targetRevision: next"}, says: set by hand}
    - {set: [repo.branch=third], conflicts: [*root]}
  a value that only the spec has set goes back:
    - {set: [repo.branch=next]}
    - {set: [repo.branch=main], contains: {*root : "targetRevision: main"}}

  a new override gets the edits of its app's dependency:
    - edit: {*web : {"https://charts.acme.example": "file://../../vendor\n    condition: on.it"}}
      set: [apps.web.versions.prod=1.0.0]
      contains: {&prod apps/web/prod/Chart.yaml: "file://../../../vendor\n    version: 1.0.0\n    condition: on.it"}
    - {set: [apps.web.versions=null], absent: [*prod]}
  an override with edits of its own is not dropped unasked:
    - {set: [apps.web.versions.prod=1.0.0]}
    - {edit: {*prod : {1.0.0: "1.0.0\n    alias: b"}}, set: [apps.web.versions=null], conflicts: [*prod]}

  the user's kustomization lists what is added, and no longer what is removed:
    - write: {&list argocd/applications/kustomization.yaml: "resources: [infrastructure-prod.yaml, argocd.yaml]\n"}
      set: [environments.prod=null]
      contains: {*list : "[argocd.yaml]"}
    - {set: ["environments.qa={}"], contains: {*list : infrastructure-qa.yaml}}
  a kustomization that does not parse is a conflict:
    - {write: {*list : "resources: [\n"}, set: ["environments.qa={}"], conflicts: [*list]}
