description: A Terraform module written in the manifest
cloud: terraform
cloudName:
  format: "{environment}-{name}-inline"
  # The Kubernetes backend puts a workspace's name into a label, along with a prefix and a suffix.
  maxLength: 40
example: {}
