description: A virtual network
cloud: azure
service: network
example:
  cidr: 10.0.0.0/16
parameters:
  cidr:
    description: The network's addresses. Without them, a /16 that no other network has
    type: cidr
    min: 8
    max: 29
  resourceGroup:
    description: An existing resource group. Without one, a new one of the network's name
    references: azure-resource-group
