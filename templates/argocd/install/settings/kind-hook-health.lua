local annotations = obj.metadata.annotations or {}
local owner = (obj.metadata.ownerReferences or {})[1] or {}
if annotations["argocd.argoproj.io/hook"] and owner.name == "wait-for-kind" and not obj.metadata.deletionTimestamp then
  return {status = "Progressing", message = "Waiting for the kind " .. owner.kind}
end
return {status = "Healthy"}
