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
