description: A Terraform module from --module
cloud: terraform
cloudName:
  format: "{environment}-{name}-remote"
  # The Kubernetes backend puts a workspace's name into a label, along with a prefix and a suffix.
  maxLength: 40
parameters:
  module:
    description: The module's address
    type: terraform-module
    required: true
