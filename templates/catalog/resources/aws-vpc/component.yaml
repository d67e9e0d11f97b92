description: A VPC
cloud: aws
service: ec2
parameters:
  cidr:
    description: The network's addresses. Without them, a /16 that no other network has
    type: cidr
    min: 16
    max: 28
