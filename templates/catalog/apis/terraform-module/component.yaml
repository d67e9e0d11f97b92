description: A Terraform module, with its variables and outputs
clouds:
  terraform: []
functions: [patch-and-transform, go-templating]
writeOnce: true
parameters:
  module:
    description: The module's address
    type: terraform-module
    required: true
