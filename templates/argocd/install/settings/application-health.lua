local status = obj.status or {}
local health = (status.health or {}).status
local sync = (status.sync or {}).status
local phase = (status.operationState or {}).phase
local busy = obj.operation ~= nil or phase == "Running" or phase == "Terminating"
if health == "Healthy" and sync == "Synced" and not busy then
  return {status = "Healthy"}
end
return {status = "Progressing", message = (sync or "Unknown") .. ", " .. (health or "Unknown")}
