description: Manages any Kubernetes object as a Crossplane resource
notice: >-
  it runs as cluster-admin, so whoever may create an Object controls the management cluster.
  To limit that, bind a narrower role in providers/kubernetes/provider/runtime-config.yaml
package: xpkg.crossplane.io/crossplane-contrib/provider-kubernetes
# renovate: datasource=github-releases depName=crossplane-contrib/provider-kubernetes
releases: [v0.18.0, v1.2.1]
namespacedSince: 1
group: kubernetes.crossplane.io
kinds: [Object, ObservedObjectCollection]
