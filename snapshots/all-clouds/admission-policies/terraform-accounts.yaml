# Keeps each environment's resources in its own account.
# environments.NAME.providerConfigs in planewright.yaml grants an exception.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: terraform-accounts
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: ["*"]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: ["*"]
        scope: "*"
  matchConditions:
    - name: of-this-provider
      expression: |
        request.kind.group == "tf.m.upbound.io" || request.kind.group.endsWith(".tf.m.upbound.io")
    # A resource that exists can still be updated and deleted.
    - name: chooses-a-config
      expression: |
        object.?spec.?providerConfigRef.hasValue() &&
        (oldObject == null || oldObject.spec.?providerConfigRef != object.spec.?providerConfigRef)
  variables:
    - name: config
      expression: object.spec.providerConfigRef.name
    - name: origin
      expression: request.namespace
    # The environments' configs, and who may use each.
    - name: users
      expression: |
        {}
  validations:
    - expression: |
        !(variables.config in variables.users) || variables.origin in variables.users[variables.config]
      messageExpression: |
        "the config " + variables.config + " belongs to another environment"
      reason: Forbidden
    - expression: object.spec.providerConfigRef.kind == "ClusterProviderConfig"
      message: name a ClusterProviderConfig, since a ProviderConfig could authenticate to any account as the provider's pod
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: terraform-accounts
spec:
  policyName: terraform-accounts
  validationActions: [Deny]
