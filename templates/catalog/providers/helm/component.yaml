description: Manages a Helm release as a Crossplane resource
notice: >-
  it runs as cluster-admin, so whoever may create a Release controls the management cluster.
  To limit that, bind a narrower role in providers/helm/provider/runtime-config.yaml
package: xpkg.crossplane.io/crossplane-contrib/provider-helm
# renovate: datasource=github-releases depName=crossplane-contrib/provider-helm
releases: [v0.21.0, v1.4.0]
namespacedSince: 1
group: helm.crossplane.io
kinds: [Release]
