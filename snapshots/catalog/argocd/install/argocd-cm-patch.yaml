apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  # Crossplane copies labels to what it composes, which label tracking would then prune.
  application.resourceTrackingMethod: annotation
  # Setting this replaces Argo CD's defaults, so they are repeated after the first entry.
  resource.exclusions: |
    - apiGroups: ["*"]
      kinds: [ProviderConfigUsage]
    - apiGroups: ["", discovery.k8s.io]
      kinds: [Endpoints, EndpointSlice]
    - apiGroups: [coordination.k8s.io]
      kinds: [Lease]
    - apiGroups: [authentication.k8s.io, authorization.k8s.io]
      kinds:
        - SelfSubjectReview
        - TokenReview
        - LocalSubjectAccessReview
        - SelfSubjectAccessReview
        - SelfSubjectRulesReview
        - SubjectAccessReview
    - apiGroups: [certificates.k8s.io]
      kinds: [CertificateSigningRequest]
    - apiGroups: [cert-manager.io]
      kinds: [CertificateRequest]
    - apiGroups: [cilium.io]
      kinds: [CiliumIdentity, CiliumEndpoint, CiliumEndpointSlice]
    - apiGroups: [kyverno.io, reports.kyverno.io, wgpolicyk8s.io]
      kinds:
        - PolicyReport
        - ClusterPolicyReport
        - EphemeralReport
        - ClusterEphemeralReport
        - AdmissionReport
        - ClusterAdmissionReport
        - BackgroundScanReport
        - ClusterBackgroundScanReport
        - UpdateRequest
  # Sync waves between Applications wait on this. It never says Degraded, which would fail the parent.
  resource.customizations.health.argoproj.io_Application: |
    local status = obj.status or {}
    -- The root syncs itself, and would otherwise wait for itself before any later wave.
    for _, held in ipairs(status.resources or {}) do
      if held.kind == "Application" and held.name == obj.metadata.name and held.namespace == obj.metadata.namespace then
        return {status = "Healthy"}
      end
    end
    local health = (status.health or {}).status
    local sync = (status.sync or {}).status
    local phase = (status.operationState or {}).phase
    local busy = obj.operation ~= nil or phase == "Running" or phase == "Terminating"
    if health == "Healthy" and sync == "Synced" and not busy then
      return {status = "Healthy"}
    end
    return {status = "Progressing", message = (sync or "Unknown") .. ", " .. (health or "Unknown")}
  # For the hook with which a resource waits for a provider that came in the same commit.
  resource.customizations.health.ConfigMap: |
    local annotations = obj.metadata.annotations or {}
    local owner = (obj.metadata.ownerReferences or {})[1] or {}
    if annotations["argocd.argoproj.io/hook"] and owner.name == "wait-for-kind" and not obj.metadata.deletionTimestamp then
      return {status = "Progressing", message = "Waiting for the kind " .. owner.kind}
    end
    return {status = "Healthy"}
  # The bundled checks call a new object Healthy, and a provider that is installing Degraded.
  resource.customizations: |
    "*.crossplane.io/*": &crossplane
      health.lua.useOpenLibs: true
      health.lua: |
        local package = {"Installed", "Healthy"}
        local awaited = {
          Provider = package, Function = package, Configuration = package,
          ProviderRevision = {}, FunctionRevision = {}, ConfigurationRevision = {},
          CompositeResourceDefinition = {"Established"},
          ManagedResourceDefinition = {}, ManagedResourceActivationPolicy = {"Healthy"},
          Operation = {"Succeeded"}, CronOperation = {"Synced"}, WatchOperation = {"Synced"},
          -- These never report readiness.
          Composition = {}, CompositionRevision = {}, EnvironmentConfig = {}, Lock = {},
          ProviderConfig = {}, ClusterProviderConfig = {}, ProviderConfigUsage = {},
          DeploymentRuntimeConfig = {}, ControllerConfig = {}, ImageConfig = {}, StoreConfig = {},
        }
        -- A managed or composite resource may share one of those names, as AWS Lambda's Function does.
        local spec = obj.spec or {}
        local resource = spec.forProvider or spec.crossplane or spec.compositionRef
        local wanted = not resource and awaited[obj.kind] or {"Ready"}
        if spec.claimNames ~= nil then
          wanted = {"Established", "Offered"}
        end

        local conditions = {}
        for _, condition in ipairs((obj.status or {}).conditions or {}) do
          conditions[condition.type] = condition
        end
        local function verdict(status, name)
          local condition = conditions[name] or {}
          return {status = status, message = condition.message or condition.reason or "Waiting for " .. name}
        end

        for _, name in ipairs({"Synced", "ResourcesSynced", "LastAsyncOperation", "ValidPipeline", "Succeeded"}) do
          local condition = conditions[name]
          if condition ~= nil and condition.status == "False" then
            if condition.reason == "ReconcilePaused" then
              return verdict("Suspended", name)
            end
            -- Waiting for another resource is no failure.
            local waits = string.find(condition.message or "", "cannot resolve references", 1, true)
            return verdict(waits and "Progressing" or "Degraded", name)
          end
        end
        for _, name in ipairs(wanted) do
          if conditions[name] == nil or conditions[name].status ~= "True" then
            return verdict("Progressing", name)
          end
        end
        return {status = "Healthy"}
    "*.upbound.io/*": *crossplane
