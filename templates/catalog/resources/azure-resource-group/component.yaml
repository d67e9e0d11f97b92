description: A resource group
cloud: azure
example: {}
