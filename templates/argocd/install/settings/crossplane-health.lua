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
