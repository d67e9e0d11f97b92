# Keeps each environment's resources in its own account.
# environments.NAME.providerConfigs in planewright.yaml grants an exception.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: aws-accounts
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
        request.kind.group == "aws.upbound.io" || request.kind.group.endsWith(".aws.upbound.io")
    # A resource that exists can still be updated and deleted.
    - name: chooses-a-config
      expression: |
        object.?spec.?providerConfigRef.hasValue() &&
        (oldObject == null || oldObject.spec.?providerConfigRef != object.spec.?providerConfigRef)
  variables:
    - name: config
      expression: object.spec.providerConfigRef.name
    # The Application that tracks it, by annotation or by label, or else the namespace of its claim.
    - name: origin
      expression: |
        object.metadata.?annotations[?"argocd.argoproj.io/tracking-id"]
          .or(object.metadata.?labels[?"app.kubernetes.io/instance"])
          .or(object.metadata.?labels[?"crossplane.io/claim-namespace"])
          .orValue("").split(":")[0]
    # The environments' configs, and who may use each.
    - name: users
      expression: |
        {
          "012345678901": ["012345678901","infrastructure-012345678901"],
        }
  validations:
    - expression: |
        !(variables.config in variables.users) || variables.origin in variables.users[variables.config]
      messageExpression: |
        "the config " + variables.config + " belongs to another environment"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: aws-accounts
spec:
  policyName: aws-accounts
  validationActions: [Deny]
